/** The only agent code on the app's class path: it opens the private class loader and hands over to it. */
@NullMarked
package dev.retrofuse.agent.boot;

import org.jspecify.annotations.NullMarked;
