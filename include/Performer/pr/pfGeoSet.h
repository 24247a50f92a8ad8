/* The geoset class. Each method calls the C function that pr.h describes. */
#ifndef TRIREME_PERFORMER_PFGEOSET_H
#define TRIREME_PERFORMER_PFGEOSET_H

#include "pfObject.h"

#if PF_CPLUSPLUS_API

class pfGeoSet : public pfObject {
public:
    pfGeoSet() : pfObject(TRIREME_PF_GEOSET) {}

    void setPrimType(int prim) { pfGSetPrimType(this, prim); }
    int getPrimType() const { return pfGetGSetPrimType(this); }
    void setNumPrims(int n) { pfGSetNumPrims(this, n); }
    int getNumPrims() const { return pfGetGSetNumPrims(this); }
    void setPrimLengths(int *lengths) { pfGSetPrimLengths(this, lengths); }
    int *getPrimLengths() const { return pfGetGSetPrimLengths(this); }
    int getPrimLength(int i) const { return pfGetGSetPrimLength(this, i); }
    void setGState(pfGeoState *gstate) { pfGSetGState(this, gstate); }
    pfGeoState *getGState() const { return pfGetGSetGState(this); }
    void setAttr(int attr, int bind, void *alist, unsigned short *ilist) {
        pfGSetAttr(this, attr, bind, alist, ilist);
    }
    int getAttrBind(int attr) const { return pfGetGSetAttrBind(this, attr); }
    void getAttrLists(int attr, void **alist, unsigned short **ilist) const {
        pfGetGSetAttrLists(this, attr, alist, ilist);
    }
};

#define pfNewGSet(arena) trireme_pf_new<pfGeoSet>(arena)

#endif

#endif
