# make                      the libraries, in target/lib
# make demo [MODEL=path]    draws target/demo.svg
# make test
# make sanitize             the C tests under AddressSanitizer, then under valgrind
# make headers | abi        rewrite include/ and abi/layouts.txt
# make bench [ONLY=suite]
# make install | uninstall  [PREFIX=...] [LIBDIR=...] [INCLUDEDIR=...] [DESTDIR=...]
# make dist | distcheck     writes the source archive; installs from it and from a clone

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
BUILD_FLAGS := --target-dir target
HEADERS := $(patsubst include/%,%,$(shell find include -type f))
PACKAGE_FILES := pkgconfig/trireme.pc pkgconfig/trireme-ncarg.pc \
    cmake/trireme/triremeConfig.cmake cmake/trireme/triremeConfigVersion.cmake
DIST_FILES := $(wildcard .ci .gitignore *.md *.toml Cargo.lock LICENSE* Makefile build.rs \
    abi benches c_tests docs examples_c fuzz include packaging src tests)

.PHONY: lib headers abi demo test sanitize asan valgrind bench install uninstall dist distcheck clean FORCE
.DELETE_ON_ERROR:

lib: $(LIB)/$(SONAME) $(LIB)/libtrireme.a

# Cargo knows what is stale. Under sudo it is often not on the PATH, and what is built will do.
$(ARCHIVE): $(if $(shell command -v $(CARGO)),FORCE)
	$(CARGO) build --release --locked $(BUILD_FLAGS)

$(LIB)/libtrireme.a: $(ARCHIVE) $(SYMBOLS) packaging/archive.sh packaging/jumps.S
	@mkdir -p $(LIB)
	bash packaging/archive.sh $@ $(ARCHIVE) $(SYMBOLS)

# A linker script that pulls each listed symbol out of the archive and hides all others.
$(LIB)/exports.ld: $(SYMBOLS)
	@mkdir -p $(LIB)
	{ echo 'EXTERN('; cat $^; echo ') VERSION { { global:'; sed 's/$$/;/' $^; echo 'local: *; }; }'; } >$@

# nodelete: a thread that outlives dlclose still has this library's destructors to run.
$(LIB)/$(SONAME): $(wildcard src/capi/*/glue.c) $(LIB)/exports.ld $(ARCHIVE)
	$(CC) $(CFLAGS) -fPIC -shared -DTRIREME_SHARED -o $@ $^ $(LDFLAGS) $(SYSTEM_LIBS) \
	    -Wl,-soname,$(SONAME),--gc-sections,--strip-debug,--no-undefined-version,-z,defs,-z,nodelete,-z,relro,-z,now
	ln -sf $(SONAME) $(LIB)/libtrireme.so
	ln -sf $(SONAME) $(LIB)/libpf.so

# Copies the headers that build.rs generates over the committed ones.
headers:
	cp -R "$$($(CARGO) build --release --locked --target-dir target --message-format json-render-diagnostics \
	    | sed -n 's/.*"out_dir":"\([^"]*\/trireme-[^"]*\)".*/\1/p')/include" .

abi:
	bash c_tests/abi/layouts.sh >abi/layouts.txt

# An example finds the library beside its own folder, so it runs where it is built.
target/examples/%: examples_c/%.c $(wildcard examples_c/*.h) $(LIB)/$(SONAME)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -Wall -Wextra -Iinclude $< -o $@ -L$(LIB) -Wl,-rpath,'$$ORIGIN/../lib' -ltrireme $(EXAMPLE_LIBS) -lm

target/examples/demo_model: EXAMPLE_LIBS = $(or $(shell pkg-config --libs assimp), \
    $(error MODEL= needs assimp and pkg-config: apt-get install libassimp-dev pkg-config))

# Taken as it is, so that a $ in a file name stays one.
override MODEL := $(value MODEL)
export MODEL

demo: target/examples/$(if $(MODEL),demo_model,demo)
	$< $(if $(MODEL),"$$MODEL") target/demo.svg

test: lib
	$(CARGO) test --locked
	bash c_tests/run.sh

# The suites that test how the library is packaged and linked have nothing for a memory checker.
CHECKED_SUITES = $(filter-out abi install ncar_examples,$(patsubst c_tests/%/test.sh,%,$(wildcard c_tests/*/test.sh)))

sanitize: asan valgrind

# The library is built again, with its assertions too. Naming the target spares the build script.
asan: HOST = $(shell rustc --print host-tuple)
asan:
	RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zsanitizer=address -Cdebug-assertions' \
	    CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
	    $(MAKE) lib BUILD_FLAGS='--target-dir target/asan --target $(HOST)' LIB=target/asan/lib \
	    ARCHIVE=target/asan/$(HOST)/release/libtrireme.a CFLAGS='-O1 -fsanitize=address'
	TRIREME_LIB="$(CURDIR)/target/asan/lib" TEST_FLAGS=-fsanitize=address ASAN_OPTIONS=allocator_may_return_null=1 \
	    bash c_tests/run.sh $(CHECKED_SUITES)

valgrind: lib
	TEST_RUNNER='valgrind -q --error-exitcode=99 --leak-check=full --suppressions=$(CURDIR)/c_tests/valgrind.supp' \
	    bash c_tests/run.sh $(CHECKED_SUITES)

bench: lib
	bash benches/run.sh $(ONLY)

install: lib
	for header in $(HEADERS); do \
	    install -Dm644 include/$$header "$(DESTDIR)$(INCLUDEDIR)/trireme/$$header" || exit; done
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(LIBDIR)/cmake/trireme"
	install -m755 $(LIB)/$(SONAME) "$(DESTDIR)$(LIBDIR)"
	install -m644 $(LIB)/libtrireme.a "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libtrireme.so"
	@# A real Performer in the same folder keeps its library.
	test -e "$(DESTDIR)$(LIBDIR)/libpf.so" || ln -s $(SONAME) "$(DESTDIR)$(LIBDIR)/libpf.so"
	set -e; prefix=$$(realpath -ms "$(PREFIX)") lib=$$(realpath -ms "$(LIBDIR)") include=$$(realpath -ms "$(INCLUDEDIR)"); \
	for file in $(PACKAGE_FILES); do \
	    sed -e "s|@PREFIX@|$$prefix|; s|@LIBDIR@|$$lib|; s|@INCLUDEDIR@|$$include|" \
	        -e "s|@LIB_TO_INCLUDE@|$$(realpath -m --relative-to "$(DESTDIR)$$lib" "$(DESTDIR)$$include")|" \
	        -e 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|; s|@SYSTEM_LIBS@|$(SYSTEM_LIBS)|' \
	        -e '/^[a-z]*=/s/ /\\ /g' packaging/$${file##*/}.in >"$(DESTDIR)$(LIBDIR)/$$file"; \
	    chmod 644 "$(DESTDIR)$(LIBDIR)/$$file"; done

uninstall:
	test "$$(readlink "$(DESTDIR)$(LIBDIR)/libpf.so")" != $(SONAME) || rm "$(DESTDIR)$(LIBDIR)/libpf.so"
	rm -f $(foreach file,$(SONAME) libtrireme.so libtrireme.a $(PACKAGE_FILES),"$(DESTDIR)$(LIBDIR)/$(file)") \
	    $(foreach file,$(HEADERS),"$(DESTDIR)$(INCLUDEDIR)/trireme/$(file)")
	for folder in "$(DESTDIR)$(LIBDIR)/cmake/trireme" "$(DESTDIR)$(INCLUDEDIR)/trireme"; do \
	    test ! -d "$$folder" || find "$$folder" -type d -empty -delete; done

dist:
	@mkdir -p target
	tar -czf target/trireme-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --transform 's|^|trireme-$(VERSION)/|S' \
	    --exclude=target --exclude=fuzz/corpus --exclude=fuzz/artifacts $(DIST_FILES)

distcheck: dist
	bash c_tests/install/from_source.sh target/trireme-$(VERSION).tar.gz

clean:
	rm -rf target benches/target fuzz/target
