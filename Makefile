# make                      the libraries, in target/lib
# make demo [MODEL=path]    draws target/demo.svg
# make test
# make sanitize             the C tests under AddressSanitizer, then under valgrind
# make headers | abi        rewrite include/ and abi/layouts.txt
# make bench [ONLY=suite]
# make install | uninstall  [PREFIX=...] [LIBDIR=...] [INCLUDEDIR=...] [DESTDIR=...]
# make dist | distcheck     writes the source and binary archives; installs from them and from a clone
#
# To cross-compile, add TARGET=rust-target CC=its-compiler. The libraries are then in target/TARGET/lib.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
CARGO ?= cargo
CFLAGS ?= -O2
TARGET :=

VERSION := $(shell awk -F'"' '/^version/ { print $$2; exit }' Cargo.toml)
MACHINE := $(or $(TARGET),$(shell $(CC) -dumpmachine))
PLATFORM := $(if $(findstring apple,$(MACHINE)),macos,$(if $(findstring mingw,$(MACHINE))$(findstring windows,$(MACHINE)),mingw,elf))
TARGET_DIR := target
BUILT := $(TARGET_DIR)$(TARGET:%=/%)/release
LIB := $(TARGET_DIR)$(TARGET:%=/%)/lib
CARGO_BUILD = $(CARGO) build --release --locked --target-dir $(TARGET_DIR) \
    $(if $(TARGET),--target $(TARGET) --config 'target.$(TARGET).linker="$(CC)"')
INSTALL_ENV = PLATFORM=$(PLATFORM) VERSION=$(VERSION) CC="$(CC)" LIB="$(LIB)" \
    DESTDIR="$(DESTDIR)" PREFIX="$(PREFIX)" LIBDIR="$(LIBDIR)" INCLUDEDIR="$(INCLUDEDIR)"
SOURCE_DIST := trireme-$(VERSION)
BINARY_DIST := trireme-$(VERSION)-$(MACHINE)
DIST_FILES := $(wildcard .ci .gitignore *.md *.toml Cargo.lock CMakeLists.txt LICENSE* Makefile build.rs \
    abi benches c_tests docs examples_c fuzz include packaging src tests)

.PHONY: lib headers abi demo test sanitize asan valgrind bench install uninstall dist distcheck clean FORCE
.DELETE_ON_ERROR:

lib: $(LIB)/libtrireme.a

# Cargo knows what is stale. Under sudo it is often not on the PATH, and what is built will do.
$(BUILT)/libtrireme.a: $(if $(shell command -v $(CARGO)),FORCE)
	$(CARGO_BUILD)

# Each archive stands for all the libraries in its folder, which are made together.
$(LIB)/libtrireme.a: $(BUILT)/libtrireme.a $(wildcard abi/*.symbols packaging/*)
ifeq ($(PLATFORM),elf)
	CC="$(CC)" bash packaging/elf.sh $(BUILT) $(LIB)
else
	mkdir -p $(LIB)
	cp $$(awk '$$1 == "$(PLATFORM)" && $$2 != "needs" { print "$(BUILT)/" $$3 }' packaging/files.txt) $(LIB)
endif

# Copies the headers that build.rs generates over the committed ones.
headers:
	cp -R "$$($(CARGO_BUILD) --message-format json-render-diagnostics \
	    | sed -n 's/.*"out_dir":"\([^"]*\/trireme-[^"]*\)".*/\1/p')/include" .

abi:
	bash c_tests/abi/layouts.sh >abi/layouts.txt

# An example finds the library beside its own folder, so it runs where it is built.
ORIGIN := $(if $(filter macos,$(PLATFORM)),@loader_path,$$ORIGIN)
target/examples/%: examples_c/%.c $(wildcard examples_c/*.h) $(LIB)/libtrireme.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -Wall -Wextra -Iinclude $< -o $@ -L$(LIB) -Wl,-rpath,'$(ORIGIN)/../lib' -ltrireme $(EXAMPLE_LIBS) -lm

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
CHECKED_SUITES = $(filter-out abi install ncar_examples ncar_linking,$(patsubst c_tests/%/test.sh,%,$(wildcard c_tests/*/test.sh)))

sanitize: asan valgrind

# The library is built again, with its assertions too. Naming the target spares the build script.
asan: HOST = $(shell rustc --print host-tuple)
asan:
	RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zsanitizer=address -Cdebug-assertions' \
	    CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
	    $(MAKE) lib TARGET_DIR=target/asan TARGET=$(HOST) LIB=target/asan/lib CFLAGS='-O1 -fsanitize=address'
	TRIREME_LIB="$(CURDIR)/target/asan/lib" TEST_FLAGS=-fsanitize=address ASAN_OPTIONS=allocator_may_return_null=1 \
	    bash c_tests/run.sh $(CHECKED_SUITES)

valgrind: lib
	TEST_RUNNER='valgrind -q --error-exitcode=99 --leak-check=full --suppressions=$(CURDIR)/c_tests/valgrind.supp' \
	    bash c_tests/run.sh $(CHECKED_SUITES)

bench: lib
	bash benches/run.sh $(ONLY)

install: lib
	$(INSTALL_ENV) bash packaging/install.sh install

uninstall:
	$(INSTALL_ENV) bash packaging/install.sh uninstall

dist: override DESTDIR =
dist: override PREFIX = target/dist/$(BINARY_DIST)
dist: override LIBDIR = $(PREFIX)/lib
dist: override INCLUDEDIR = $(PREFIX)/include
dist: lib
	rm -rf target/dist && mkdir -p target/dist/$(SOURCE_DIST)
	tar -cf target/dist/source.tar --exclude=target --exclude=fuzz/corpus --exclude=fuzz/artifacts $(DIST_FILES)
	tar -xf target/dist/source.tar -C target/dist/$(SOURCE_DIST)
	$(INSTALL_ENV) bash packaging/install.sh relocatable
	cp -R *.md LICENSE* docs $(PREFIX)
	for name in $(SOURCE_DIST) $(BINARY_DIST); do tar -czf target/$$name.tar.gz -C target/dist $$name || exit; done

distcheck: dist
	bash c_tests/install/from_archives.sh target/$(SOURCE_DIST).tar.gz target/$(BINARY_DIST).tar.gz

clean:
	rm -rf target benches/target fuzz/target
