/** An ordinary small service with no protection of its own. Only its optional state endpoint knows of Retrofuse. */
@NullMarked
package com.example.prices;

import org.jspecify.annotations.NullMarked;
