module modular {
    requires dev.retrofuse;
}
