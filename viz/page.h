/* The sources in viz/page/, which the build turns into these strings. */
#ifndef HLOSH_VIZ_PAGE_H
#define HLOSH_VIZ_PAGE_H

extern const unsigned char page_body[], page_style[], page_script[];

#endif
