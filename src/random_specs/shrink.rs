//! Making a spec smaller while it still shows a fault.

use super::grammar::{Grammar, Tree};
use crate::testing::Dice;

/// How many fresh derivations are tried in place of each part.
const TRIES: usize = 4;

/// Replaces parts by shorter ones for as long as `fails` stays true.
pub fn shrink(mut tree: Tree, grammar: &Grammar, fails: impl Fn(&str) -> bool) -> String {
    let (mut dice, mut length) = (Dice::new(0), usize::MAX);
    while tree.to_string().len() < length {
        length = tree.to_string().len();
        let mut paths = vec![vec![]];
        while let Some(path) = paths.pop() {
            let part = at(&mut tree, &path).clone();
            let mut smaller: Vec<Tree> = (0..TRIES).map(|_| grammar.derive(part.symbol, 0, &mut dice)).collect();
            descendants(&part, &mut smaller);
            smaller.retain(|other| other.to_string().len() < part.to_string().len() && can_replace(other, &part));
            smaller.sort_by_key(|other| other.to_string().len());
            let still_fails = |other: &Tree| {
                *at(&mut tree, &path) = other.clone();
                fails(&tree.to_string())
            };
            let kept = smaller.into_iter().find(still_fails).unwrap_or(part);
            let symbols = kept.children.iter().enumerate().filter(|child| !child.1.symbol.is_empty());
            paths.extend(symbols.map(|child| [&path[..], &[child.0]].concat()));
            *at(&mut tree, &path) = kept;
        }
    }
    let mut lines: Vec<String> = tree.to_string().lines().map(|line| format!("{line}\n")).collect();
    // The reference may rely on the rules in a setup.
    let setup = tree.children.iter().find(|child| child.symbol == "setup").map(ToString::to_string).unwrap_or_default();
    for line in (setup.lines().count()..lines.len()).rev() {
        let dropped = std::mem::take(&mut lines[line]);
        if !fails(&lines.concat()) {
            lines[line] = dropped;
        }
    }
    lines.concat()
}

fn at<'a>(tree: &'a mut Tree, path: &[usize]) -> &'a mut Tree {
    path.iter().fold(tree, |tree, &child| &mut tree.children[child])
}

fn descendants(tree: &Tree, found: &mut Vec<Tree>) {
    for child in &tree.children {
        found.push(child.clone());
        descendants(child, found);
    }
}

fn can_replace(new: &Tree, old: &Tree) -> bool {
    let is_truth = |tree: &Tree| ["claim", "shape", "truth"].contains(&tree.symbol);
    new.symbol == old.symbol || (is_truth(new) && is_truth(old))
}
