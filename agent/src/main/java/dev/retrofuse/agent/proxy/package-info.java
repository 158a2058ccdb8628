/** Decides where a rule runs among the interceptors of a framework's proxy, so that the app's access checks always apply. */
@NullMarked
package dev.retrofuse.agent.proxy;

import org.jspecify.annotations.NullMarked;
