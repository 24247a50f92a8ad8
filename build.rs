//! Compiles the link glue, and writes the C headers into `OUT_DIR/include`.
//!
//! Each file under `src/capi/headers` is a template. A line `@declarations a.rs b.rs` in it gives
//! way to cbindgen's declarations of the exports in those files of `src/capi`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/capi");
    #[cfg(feature = "capi")]
    {
        let glue = ["src/capi/performer/glue.c", "src/capi/tdpack/glue.c"];
        cc::Build::new()
            .files(glue)
            .warnings_into_errors(std::env::var_os("CI").is_some())
            .try_compile("trireme_glue")?;
        let include = std::path::Path::new(&std::env::var("OUT_DIR")?).join("include");
        if include.exists() {
            std::fs::remove_dir_all(&include)?;
        }
        headers::write_all("src/capi/headers".as_ref(), &include)?;
    }
    Ok(())
}

#[cfg(feature = "capi")]
mod headers {
    use std::error::Error;
    use std::fs;
    use std::path::Path;

    use cbindgen::{Builder, Config, DocumentationStyle, Language};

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
