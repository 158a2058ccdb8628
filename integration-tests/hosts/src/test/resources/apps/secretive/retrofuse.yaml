protect:
  - method: secretive.Prices#get
  - method: secretive.Rates#get
