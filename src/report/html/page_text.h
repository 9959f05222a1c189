/* The pages on either side of their data, each part ending in a NUL. embed.cmake makes them from page.html
 * and scaling.html. */
#pragma once

extern const unsigned char page_before_data[];
extern const unsigned char page_after_data[];
extern const unsigned char scaling_before_data[];
extern const unsigned char scaling_after_data[];
