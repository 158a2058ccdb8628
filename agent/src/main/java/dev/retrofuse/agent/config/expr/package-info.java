/** The small languages inside a config's values: method patterns, paths and conditions. */
@NullMarked
package dev.retrofuse.agent.config.expr;

import org.jspecify.annotations.NullMarked;
