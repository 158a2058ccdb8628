package secretive;

public class Base {}
