/** What observers may see and do: views of the breakers and rules, and the reload control. It holds no app object. */
@NullMarked
package dev.retrofuse.agent.status;

import org.jspecify.annotations.NullMarked;
