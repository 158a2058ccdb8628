/**
 * Turns a config file into an immutable, validated {@link dev.retrofuse.agent.config.Config}: text, then a tree of
 * nodes that know their file and line, then the model. It holds only names, and loads no class that the file mentions.
 */
@NullMarked
package dev.retrofuse.agent.config;

import org.jspecify.annotations.NullMarked;
