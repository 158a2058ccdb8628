protect:
  - method: secretive.Prices#get
