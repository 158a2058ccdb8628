/**
 * All that woven code refers to. It names only JDK types, and is defined in the boot loader.
 *
 * <p>The build renames these classes into {@code java.lang}, as in {@code java.lang.RetrofuseBridge}. JBoss Modules
 * lends an app only the packages that the JDK really has, and OSGi only those under {@code java}.
 */
@NullMarked
package dev.retrofuse.agent.bridge;

import org.jspecify.annotations.NullMarked;
