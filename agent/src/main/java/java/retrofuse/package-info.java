/**
 * All that woven code refers to. It is defined in the boot loader and names only JDK types. The package is under {@code
 * java} because that is all that OSGi and similar loaders are sure to delegate.
 */
@NullMarked
package java.retrofuse;

import org.jspecify.annotations.NullMarked;
