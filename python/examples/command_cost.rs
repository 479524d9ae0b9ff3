//! The least seconds that one command takes from Rust, for `commands.py`: `command_cost COMMAND SPEC ARGUMENT`

use puzzlec::{Error, Format, Language, Recipe, Spec, Which};
use std::time::{Duration, Instant};
use std::{env, fs};

const RUNS: usize = 3;

fn main() -> Result<(), Error> {
    let [command, path, argument] = [1, 2, 3].map(|at| env::args().nth(at).expect("there are three arguments"));
    let (source, mut least) = (fs::read_to_string(path).expect("the spec can be read"), Duration::MAX);
    for _ in 0..RUNS {
        let start = Instant::now();
        perform(&command, &source, &argument)?;
        least = least.min(start.elapsed());
    }
    println!("{}", least.as_secs_f64());
    Ok(())
}

fn perform(command: &str, source: &str, argument: &str) -> Result<(), Error> {
    if command == "fmt" {
        return puzzlec::format("spec", source).map(drop);
    }
    let spec = Spec::new("spec", source)?;
    match command {
        "run" => spec.solutions(Which::default()).map(drop),
        "count" => spec.count(Which::default()).map(drop),
        "unique" => spec.unique(false).map(drop),
        "forced" => spec.forced().map(drop),
        "explain" => spec.why(argument).map(drop),
        "hint" => spec.hints()?.advance().map(drop),
        "draw" => spec.draw(Format::Svg).map(drop),
        "export" => spec.export(Language::Dimacs).map(drop),
        "check" => spec.check().map(drop),
        "test" => spec.test(drop),
        "eval" => spec.eval(argument).map(drop),
        "explore" => spec.exploration()?.complete(),
        "generate" => {
            let mut recipe = Recipe::default();
            recipe.number = argument.parse().expect("a number of puzzles");
            spec.generate(&recipe, drop).map(drop)
        }
        _ => panic!("there is no command `{command}`"),
    }
}
