/* The geostate class. It has no settings, and serves only to tell groups of faces apart. */
#ifndef TRIREME_PERFORMER_PFGEOSTATE_H
#define TRIREME_PERFORMER_PFGEOSTATE_H

#include "pfObject.h"

#if PF_CPLUSPLUS_API

class pfGeoState : public pfObject {
public:
    pfGeoState() : pfObject(TRIREME_PF_GEOSTATE) {}
};

#define pfNewGState(arena) trireme_pf_new<pfGeoState>(arena)

#endif

#endif
