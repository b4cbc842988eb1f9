/** What the server's APIs share: admission, limits, locations and failures. */
@NullMarked
package dev.tarn.server.http;

import org.jspecify.annotations.NullMarked;
