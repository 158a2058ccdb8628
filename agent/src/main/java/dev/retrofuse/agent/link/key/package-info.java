/** Makes a call's key from paths: text for a breaker, and a snapshot that cannot change for a cache. */
@NullMarked
package dev.retrofuse.agent.link.key;

import org.jspecify.annotations.NullMarked;
