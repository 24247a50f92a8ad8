# make demo | test | bench | install PREFIX=...

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
CARGO ?= cargo
CFLAGS ?= -O2

VERSION := $(shell sed -n '0,/^version/s/^version = "\(.*\)"/\1/p' Cargo.toml)
SONAME := libtrireme.so.0
SYSTEM_LIBS := -lpthread -ldl -lm
SYMBOLS := $(wildcard abi/*.symbols)
ARCHIVE := target/release/libtrireme.a
LIB := target/lib

.PHONY: lib headers test bench install clean FORCE
.DELETE_ON_ERROR:

lib: $(LIB)/$(SONAME) $(LIB)/libtrireme.a

$(ARCHIVE): FORCE
	$(CARGO) build --release --locked --target-dir target

$(LIB)/libtrireme.a: $(ARCHIVE)
	@mkdir -p $(LIB)
	cp $< $@

# A linker script that pulls each listed symbol out of the archive and hides all others.
$(LIB)/exports.ld: $(SYMBOLS)
	@mkdir -p $(LIB)
	{ echo 'EXTERN('; cat $^; echo ') VERSION { { global:'; sed 's/$$/;/' $^; echo 'local: *; }; }'; } >$@

$(LIB)/$(SONAME): $(wildcard src/capi/*/glue.c) $(LIB)/exports.ld $(ARCHIVE)
	$(CC) $(CFLAGS) -fPIC -shared -DTRIREME_SHARED -o $@ $^ $(LDFLAGS) $(SYSTEM_LIBS) \
	    -Wl,-soname,$(SONAME),--gc-sections,--strip-debug,--no-undefined-version,-z,defs
	ln -sf $(SONAME) $(LIB)/libtrireme.so
	ln -sf $(SONAME) $(LIB)/libpf.so

# Copies the headers that build.rs generates over the committed ones.
headers:
	cp -R "$$($(CARGO) build --release --locked --target-dir target --message-format json-render-diagnostics \
	    | sed -n 's/.*"out_dir":"\([^"]*\/trireme-[^"]*\)".*/\1/p')/include" .

test: lib
	$(CARGO) test --locked
	bash c_tests/run.sh

bench: lib
	bash benches/run.sh $(ONLY)

clean:
	rm -rf target benches/target
