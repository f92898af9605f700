//! Which modules of a crate name which others, outside their tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

/// A module's path from the root of its crate.
pub type Module = Vec<String>;

/// Each pair of modules in the folder `source` of which the first names the second.
pub fn imports_of_crate(source: &Path) -> BTreeSet<(Module, Module)> {
    let mut modules = BTreeMap::new();
    read_modules(source, &[], &mut modules);
    let mut imports = BTreeSet::new();
    for (module, paths) in &modules {
        for path in paths {
            let mut target = module.clone();
            let mut segments = path.iter().map(String::as_str).peekable();
            while let Some(keyword) = segments.next_if(|segment| ["crate", "super", "self"].contains(segment)) {
                match keyword {
                    "crate" => target.clear(),
                    "super" => _ = target.pop(),
                    _ => {}
                }
            }
            target.extend(segments.map(String::from));
            while !modules.contains_key(&target) && target.pop().is_some() {}
            imports.insert((module.clone(), target));
        }
    }
    imports
}

/// Adds each module in `folder` to `modules`, with the paths that its file names.
fn read_modules(folder: &Path, parent: &[String], modules: &mut BTreeMap<Module, Vec<Vec<String>>>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let module = match name.as_str() {
            "tests" | "main" | "template" => continue,
            "lib" | "mod" => parent.to_vec(),
            _ => [parent, &[name]].concat(),
        };
        if path.is_dir() {
            read_modules(&path, &module, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let mut paths = Paths::default();
            paths.visit_file(&syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap());
            modules.insert(module, paths.0);
        }
    }
}

#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Paths {
    fn add_tree(&mut self, prefix: &[String], tree: &UseTree) {
        let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&extended(&path.ident), &path.tree),
            UseTree::Name(name) => self.0.push(extended(&name.ident)),
            UseTree::Rename(rename) => self.0.push(extended(&rename.ident)),
            UseTree::Glob(_) => self.0.push(prefix.to_vec()),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(prefix, tree)),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }

    /// `pub(super)` and `pub(crate)` import nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}
