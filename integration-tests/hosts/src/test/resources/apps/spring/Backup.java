package spring;

public class Backup {
    private final String answer;

    Backup(String answer) { this.answer = answer; }

    public String answer() { return answer; }
}
