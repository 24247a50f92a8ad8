//! Compiles the link glue, names the shared library, and writes the C headers into `OUT_DIR/include`.
//!
//! It also sets `cfg(elf)`, the one switch for what only ELF can do: standing in for a routine that
//! another library calls.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/capi");
    println!("cargo::rustc-check-cfg=cfg(elf)");
    #[cfg(feature = "capi")]
    {
        let out_dir = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
        linking::configure()?;
        let include = out_dir.join("include");
        if include.exists() {
            std::fs::remove_dir_all(&include)?;
        }
        headers::write_all("src/capi/headers".as_ref(), &include)?;
    }
    Ok(())
}

#[cfg(feature = "capi")]
mod linking {
    use std::env;
    use std::error::Error;

    const SONAME: &str = concat!("libtrireme.so.", env!("CARGO_PKG_VERSION_MAJOR"));

    // The arguments are not `rustc-cdylib-link-arg`, which Cargo also hands to dependents' libraries.
    pub fn configure() -> Result<(), Box<dyn Error>> {
        let mut glue = cc::Build::new();
        glue.file("src/capi/performer/glue.c");
        if env::var("CARGO_CFG_TARGET_VENDOR")? == "apple" {
            println!("cargo::rustc-link-arg=-Wl,-install_name,@rpath/libtrireme.dylib");
        } else if env::var_os("CARGO_CFG_UNIX").is_some() {
            println!("cargo::rustc-cfg=elf");
            // nodelete: a thread that outlives dlclose still has this library's destructors to run.
            println!("cargo::rustc-link-arg=-Wl,-soname,{SONAME},-z,nodelete");
            glue.file("src/capi/tdpack/glue.c");
            // Programs ask for the library by its SONAME, so this link lets them load it where Cargo
            // leaves it. An installed copy does not need the link, so failing to make it is no error.
            #[cfg(unix)]
            let _ = std::os::unix::fs::symlink(
                "libtrireme.so",
                format!("{}/../../../{SONAME}", env::var("OUT_DIR")?),
            );
        }
        glue.warnings_into_errors(env::var_os("CI").is_some()).try_compile("trireme_glue")?;
        Ok(())
    }
}

/// Each file under `src/capi/headers` is a template. A line `@declarations a.rs b.rs` in it gives
/// way to cbindgen's declarations of the exports in those files of `src/capi`, and `@version` to the
/// version's macros.
#[cfg(feature = "capi")]
mod headers {
    use std::error::Error;
    use std::fs;
    use std::path::Path;

    use cbindgen::{Builder, Config, DocumentationStyle, Language};

    const VERSION_MACROS: &str = concat!(
        "#define TRIREME_VERSION_MAJOR ",
        env!("CARGO_PKG_VERSION_MAJOR"),
        "\n#define TRIREME_VERSION_MINOR ",
        env!("CARGO_PKG_VERSION_MINOR"),
        "\n#define TRIREME_VERSION_PATCH ",
        env!("CARGO_PKG_VERSION_PATCH"),
    );

    pub fn write_all(templates: &Path, include: &Path) -> Result<(), Box<dyn Error>> {
        fs::create_dir_all(include)?;
        for entry in fs::read_dir(templates)? {
            let entry = entry?;
            let (template, header) = (entry.path(), include.join(entry.file_name()));
            if template.is_dir() {
                write_all(&template, &header)?;
            } else {
                fs::write(header, expand(&fs::read_to_string(template)?)?)?;
            }
        }
        Ok(())
    }

    fn expand(template: &str) -> Result<String, Box<dyn Error>> {
        let mut header = String::from("/* Generated from src/capi by `make headers`. */\n");
        for line in template.lines() {
            match line.strip_prefix("@declarations ") {
                Some(sources) => header += declarations(sources)?.trim(),
                None if line == "@version" => header += VERSION_MACROS,
                None => header += line,
            }
            header.push('\n');
        }
        Ok(header)
    }

    fn declarations(sources: &str) -> Result<String, Box<dyn Error>> {
        let mut config = Config {
            language: Language::C,
            // Strict C89 has no `//` comments.
            documentation_style: DocumentationStyle::Doxy,
            no_includes: true,
            usize_is_size_t: true,
            ..Config::default()
        };
        // These belong in li.h, though only ligeops.h uses them.
        config.export.include = vec!["LtGref".into(), "LtTriangulate".into()];
        let builder =
            sources.split(' ').fold(Builder::new().with_config(config), |builder, source| {
                builder.with_src(Path::new("src/capi").join(source))
            });
        let mut text = Vec::new();
        builder.generate()?.write(&mut text);
        Ok(String::from_utf8(text)?)
    }
}
