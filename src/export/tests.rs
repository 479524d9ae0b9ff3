use super::legend::{Group, Legend, Unknown};
use super::{dimacs, flatzinc};
use crate::model::{Model, Role, Var};
use crate::stop::Stop;
use crate::testing::is_installed;
use crate::testing::models::{Finding, for_cases};
use crate::value::Coding;
use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::io::Write;
use std::process::Command;

/// Calls the unknowns `u0`, `u1` and so on.
fn legend(model: &Model) -> Legend {
    let vars = 0..model.variables.iter().take_while(|variable| variable.role != Role::Helper).count() as Var;
    Legend {
        groups: vars.clone().map(|var| Group { name: format!("u{var}"), vars: vec![var], is_map: false }).collect(),
        unknowns: vars
            .map(|var| Unknown { name: format!("u{var}"), coding: Coding::Integer, is_composite: false })
            .collect(),
        remarks: vec![],
    }
}

fn same(mut found: Vec<Vec<i64>>, expected: &BTreeSet<Vec<i64>>) -> Finding {
    found.sort();
    if found.iter().eq(expected) { Ok(()) } else { Err(format!("the export has {found:?}, not {expected:?}")) }
}

/// The unknowns' values in each of the first models of a CNF file, as its comments map them.
fn models(text: &str, most: usize) -> Vec<Vec<i64>> {
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
    let mut solver = BasicSolver::default();
    let lit = |solver: &mut BasicSolver, word: &str| {
        let number: i32 = word.parse().unwrap();
        Lit::new(solver.var_of_int(number.unsigned_abs() - 1), number > 0)
    };
    let header = lines.iter().position(|words| words[0] == "p").unwrap();
    let variables: Vec<Lit> =
        (1..=lines[header][2].parse().unwrap()).map(|number: u32| lit(&mut solver, &number.to_string())).collect();
    assert_eq!(lines[header][3].parse(), Ok(lines.len() - header - 1));
    for words in &lines[header + 1..] {
        let mut clause = words[..words.len() - 1].iter().map(|word| lit(&mut solver, word)).collect();
        solver.add_clause_reuse(&mut clause);
    }
    let mut found = vec![];
    while found.len() < most && solver.solve_limited(&[]) == lbool::TRUE {
        let mut holds = |word: &str| {
            let lit = lit(&mut solver, word);
            solver.value_lit(lit) == lbool::TRUE
        };
        let value = |words: &Vec<&str>| match words[..] {
            ["c", "value", bit, _, "=", value] => holds(bit).then(|| value.parse().unwrap()),
            ["c", "binary", base, ref digits @ .., "0", _] => {
                let number = digits.iter().rfold(0, |number, digit| number << 1 | u64::from(holds(digit)));
                Some(base.parse::<i64>().unwrap().wrapping_add_unsigned(number))
            }
            _ => None,
        };
        found.push(lines[..header].iter().filter_map(value).collect());
        let mut blocking = variables.iter().map(|&lit| lit ^ (solver.value_lit(lit) == lbool::TRUE)).collect();
        solver.add_clause_reuse(&mut blocking);
    }
    found
}

#[test]
fn the_models_of_a_dimacs_export_are_the_solutions_once_each() {
    for_cases(230, |case| {
        let legend = legend(&case.model);
        let text = dimacs::write(&case.model, &legend, &Stop::default()).map_err(|why| format!("{why:?}"))?;
        let expected = case.solutions.iter().map(|values| values[..legend.unknowns.len()].to_vec()).collect();
        same(models(&text, case.solutions.len() + 1), &expected)
    });
}

#[test]
fn gecode_finds_the_visible_solutions_of_a_flatzinc_export_once_each() {
    if !is_installed("fzn-gecode") {
        return;
    }
    let solved = Cell::new(0);
    for_cases(115, |case| {
        let model = Model { objective: None, ..Model::clone(&case.model) };
        // Gecode prints nothing of a model with no output.
        if flatzinc::unwritable(&model).is_some() || model.variables.iter().all(|it| it.role != Role::Visible) {
            return Ok(());
        }
        solved.set(solved.get() + 1);
        let text = flatzinc::write(&model, &legend(&model), &Stop::default()).map_err(|why| format!("{why:?}"))?;
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(text.as_bytes()).unwrap();
        let output = Command::new("fzn-gecode").arg("-a").arg(file.path()).output().unwrap();
        if !output.status.success() {
            return Err(format!("{}\n{text}", String::from_utf8_lossy(&output.stderr)));
        }
        let solution = |lines: &str| {
            let assignments =
                lines.lines().filter_map(|line| line.strip_prefix('u')?.strip_suffix(';')?.split_once(" = "));
            let values: BTreeSet<(Var, i64)> =
                assignments.map(|it| (it.0.parse().unwrap(), it.1.parse().unwrap())).collect();
            (!values.is_empty()).then(|| values.into_iter().map(|it| it.1).collect())
        };
        let printed = String::from_utf8_lossy(&output.stdout);
        same(printed.split("----------").filter_map(solution).collect(), &case.visible_solutions(&[]))
    });
    assert!(solved.get() > 0);
}
