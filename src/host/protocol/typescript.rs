//! Generates `js/host/protocol.ts`. `UPDATE=1 cargo test --no-default-features` rewrites it.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use ts_rs::{Config, TS, TypeVisitor};

const HEAD: &str = "// Generated from src/host/protocol by `UPDATE=1 cargo test --no-default-features`.\n\
                    import type { Protocol } from \"../cdp/protocol.js\";\n";

pub struct Module {
    config: Config,
    declarations: BTreeMap<String, String>,
    calls: String,
    visited: HashSet<TypeId>,
}

impl Module {
    /// Also declares the type, and those in it.
    pub fn name_of<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub fn add_call(&mut self, name: &str, docs: &[&str], arguments: &[(&str, String)], reply: &str) {
        let argument = |(name, kind): &(&str, String)| {
            format!("{}{}: {kind}", camel_case(name), if kind.ends_with("| null") { "?" } else { "" })
        };
        let arguments: Vec<_> = arguments.iter().map(argument).collect();
        let arguments =
            if arguments.is_empty() { "object".into() } else { format!("{{ {} }}", arguments.join("; ")) };
        if !docs.is_empty() {
            _ = writeln!(self.calls, "  /**{} */", docs.concat());
        }
        _ = writeln!(self.calls, "  {}: {{ arguments: {arguments}; reply: {reply} }};", camel_case(name));
    }
}

impl TypeVisitor for Module {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.declarations.insert(T::ident(&self.config), declaration);
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

fn camel_case(name: &str) -> String {
    let words = name.split('_').enumerate().map(|(index, word)| {
        let (first, rest) = word.split_at(1);
        (if index == 0 { first.to_lowercase() } else { first.to_uppercase() }) + rest
    });
    words.collect()
}

#[test]
fn the_typescript_is_current() {
    let config = Config::new().with_large_int("number");
    let mut module =
        Module { config, declarations: BTreeMap::new(), calls: String::new(), visited: HashSet::new() };
    super::calls::describe_calls(&mut module);
    module.name_of::<super::Note<'static>>();
    module.name_of::<crate::host::network::settling::PageActivity>();
    let types = module.declarations.into_values().collect::<Vec<_>>().join("\n\n").replace(" \n", "\n");
    let text = format!("{HEAD}\nexport interface Calls {{\n{}}}\n\n{types}\n", module.calls);
    crate::expect_file("js/host/protocol.ts", &text);
}
