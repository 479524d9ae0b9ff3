//! Resolves `link`.

use super::site::Site;
use super::sort::Sort;
use super::{Resolver, constraints};
use crate::clues::declared::Place;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Definition, GlobalId, Link, LinkPart, LinkTarget};
use crate::syntax::ast::{self, Name};

const USUAL_HOST: &str = "puzz.link";

impl Resolver {
    pub(super) fn link(&mut self, written: &ast::Link, span: Span) {
        if written.names[0].0 == constraints::FORMAT {
            return self.link_constraints(written, span);
        }
        for (name, at) in &written.names {
            let is_taken = self.program.links.iter().any(|link| link.names.contains(name));
            if name.is_empty() || !name.chars().all(|mark| matches!(mark, 'a'..='z' | '0'..='9' | '-')) {
                let help = "it is the word after the `?` of an address, in small letters, digits and `-`";
                self.refuse(Diagnostic::error("this is no name for a genre").at(*at).help(help));
            } else if is_taken {
                self.refuse(Diagnostic::error(format!("there is already a `link` for `{name}`")).at(*at));
            }
        }
        let names = written.names.iter().map(|name| name.0.clone()).collect();
        let host = written.host.clone().unwrap_or_else(|| USUAL_HOST.into());
        let mut link = Link {
            names,
            host,
            span,
            after: self.program.globals.len() as GlobalId,
            parts: vec![],
            inner_walls: None,
            drops_inner_walls: false,
        };
        for (names, layout) in &written.parts {
            let names = match &names[..] {
                [rooms, walls] if self.is_rooms(rooms) && &*walls.text == "_" => {
                    link.drops_inner_walls = true;
                    &names[..1]
                }
                [rooms, walls] if self.is_rooms(rooms) => {
                    let help = "the name after rooms is a param, which takes the walls that lie within a room";
                    link.inner_walls = self.target(walls, |sort| sort == Sort::Param, "a param", help);
                    &names[..1]
                }
                names => names,
            };
            let targets = names.iter().filter_map(|name| self.link_target(name, names.len(), &link)).collect();
            link.parts.push(LinkPart {
                targets,
                span: names[0].span,
                layout: self.body(layout, Site::constant("a layout")),
            });
        }
        for part in &link.parts {
            let is_set = |id: &GlobalId| {
                matches!(self.program.globals[*id as usize].definition, Definition::Clue | Definition::Param(_))
            };
            if let Some(id) = self.program.needed([&part.layout.expr]).into_iter().find(is_set) {
                let message = format!("a layout cannot depend on `{}`", self.symbols[id as usize].name);
                let help = "its functions find the size and the earlier parts of the address in their `site`";
                self.refuse(Diagnostic::error(message).at(part.layout.expr.span).help(help));
            }
        }
        self.program.links.push(link);
    }

    fn is_rooms(&self, name: &Name) -> bool {
        self.scope.get(&name.text).is_some_and(|id| {
            let form = self.program.form_with(id).map(|form| &self.program.clue_forms[form]);
            form.is_some_and(|form| form.layers[(id - form.first) as usize].place.is_rooms())
        })
    }

    /// One of so many names before an `=`. `_` is none.
    fn link_target(&mut self, name: &Name, names: usize, link: &Link) -> Option<LinkTarget> {
        match &*name.text {
            "_" if names == 1 => return None,
            "holes" if self.scope.get("holes").is_none() => return Some(LinkTarget::Holes),
            _ => {}
        }
        let (wanted, help) = ("a clue, a param or a map of unknowns", "a `link` comes after what its address sets");
        let id =
            self.target(name, |sort| matches!(sort, Sort::Param | Sort::MapOfUnknowns(_) | Sort::Other), wanted, help)?;
        let form = self.program.form_with(id).map(|form| &self.program.clue_forms[form]);
        let rooms = form.and_then(|form| match form.layers[(id - form.first) as usize].place {
            Place::InRooms(of) => Some(LinkTarget::Global(form.first + of as GlobalId)),
            _ => None,
        });
        let complaint = match self.program.globals[id as usize].definition {
            Definition::Param(_) if names > 1 => "is a param, so it has no places to join with `++`".into(),
            _ if rooms.is_some_and(|rooms| link.targets().all(|earlier| earlier != rooms)) => {
                "must come after its rooms".into()
            }
            Definition::Param(_) | Definition::Clue | Definition::Unknowns(_) => return Some(LinkTarget::Global(id)),
            _ => format!("is not {wanted}"),
        };
        self.refuse(Diagnostic::error(format!("`{}` {complaint}", name.text)).at(name.span));
        None
    }
}
