package dev.retrofuse.demo;

/** What one request got, and its mark in the timeline. */
enum Answer {
    LIVE('.'),
    FALLBACK('o'),
    ERROR('X'),
    NONE('_');

    final char mark;

    Answer(char mark) {
        this.mark = mark;
    }
}
