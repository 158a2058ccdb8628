/**
 * Decides which methods a config's rules match, and weaves the advice into them. It works on class files and names, and
 * loads no app class: doing that from a transformer would deadlock, or let the class slip by unwoven.
 */
@NullMarked
package dev.retrofuse.agent.weave;

import org.jspecify.annotations.NullMarked;
