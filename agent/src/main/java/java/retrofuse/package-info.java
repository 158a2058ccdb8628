/** Where each copy of the API looks for the agent. Released API jars have this package's name in them. */
@NullMarked
package java.retrofuse;

import org.jspecify.annotations.NullMarked;
