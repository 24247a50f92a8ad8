/* What stable Rust cannot express. Built for libtrireme.a, and with TRIREME_SHARED for the .so. */
