//! Any history of adds, corrections, edits, renames, moves and runs ends with the results of a
//! fresh run on the same declarations.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dair::{Catalogue, Entry, Metadata, ReadOptions, Scheme, Source, Study};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::cli::invented;

const CORRECTIONS: [(&str, &str); 6] = [
    ("year", "1830"),
    ("year", "1930"),
    ("use", "no"),
    ("genre", "fiction"),
    ("spelling", "modernised"),
    ("language", "la"),
];

#[derive(Clone, Debug)]
enum Step {
    NewFile,
    NewMember(Index),
    Edit(Index),
    Delete(Index),
    Rename(Index),
    SwapNames(Index, Index),
    RenameFolder,
    MoveProject,
    /// The old folder stays, as a backup would.
    CopyProject,
    Correct(Index, (&'static str, &'static str)),
    Revert(Index, &'static str),
    /// Edits a year in a listing, and applies that twice.
    CorrectInListing(Index),
    EditTable(Index),
    AddFolder(Option<&'static str>),
    AddFile(Index),
    Run,
    RunOtherStudy,
}

fn any_step() -> impl Strategy<Value = Step> {
    let index = any::<Index>;
    prop_oneof![
        1 => Just(Step::NewFile),
        1 => index().prop_map(Step::NewMember),
        2 => index().prop_map(Step::Edit),
        1 => index().prop_map(Step::Delete),
        2 => index().prop_map(Step::Rename),
        2 => (index(), index()).prop_map(|(a, b)| Step::SwapNames(a, b)),
        2 => select(vec![Step::RenameFolder, Step::MoveProject, Step::CopyProject]),
        4 => (index(), select(&CORRECTIONS[..])).prop_map(|(at, value)| Step::Correct(at, value)),
        1 => (index(), select(&CORRECTIONS[..]))
            .prop_map(|(at, (field, _))| Step::Revert(at, field)),
        1 => index().prop_map(Step::CorrectInListing),
        1 => index().prop_map(Step::EditTable),
        1 => select(vec![None, Some("north"), Some("south")]).prop_map(Step::AddFolder),
        1 => index().prop_map(Step::AddFile),
        2 => select(vec![Step::Run, Step::RunOtherStudy]),
    ]
}

/// A text as the user thinks of it, whatever it is called.
#[derive(Clone)]
struct Work {
    seed: u64,
    /// None for a member of the teiCorpus.
    file: Option<String>,
    body: String,
    year: u64,
    corrections: BTreeMap<&'static str, &'static str>,
    was_added_alone: bool,
}

/// What the user has declared, and a folder in which that stands.
#[derive(Clone)]
struct Project {
    root: PathBuf,
    texts: String,
    works: Vec<Work>,
    /// What the folder was added with.
    variety: Option<&'static str>,
    names_used: u64,
}

impl Project {
    fn new(root: PathBuf) -> Self {
        let texts = "texts".to_owned();
        let mut project = Self {
            root,
            texts,
            works: Vec::new(),
            variety: None,
            names_used: 0,
        };
        for at in 0..22 {
            let work = project.new_work(at < 18);
            project.works.push(work);
        }
        project.write();
        project
    }

    fn new_name(&mut self, stem: &str) -> String {
        self.names_used += 1;
        format!("{stem}{}", self.names_used)
    }

    fn new_work(&mut self, has_own_file: bool) -> Work {
        let name = self.new_name("t") + ".txt";
        let seed = self.names_used;
        Work {
            seed,
            file: has_own_file.then_some(name),
            body: invented(seed, 150),
            year: [1820, 1920][seed as usize % 2],
            corrections: BTreeMap::new(),
            was_added_alone: false,
        }
    }

    fn folder(&self) -> PathBuf {
        self.root.join(&self.texts)
    }

    /// Makes the files say what the project is.
    fn write(&self) {
        if self.folder().exists() {
            std::fs::remove_dir_all(self.folder()).unwrap();
        }
        std::fs::create_dir_all(self.folder()).unwrap();
        let mut table = "file,year,genre\n".to_owned();
        let mut corpus = "<teiCorpus><teiHeader/>".to_owned();
        for Work {
            seed,
            file,
            body,
            year,
            ..
        } in &self.works
        {
            let Some(file) = file else {
                // Only some members have an id.
                let id = if seed % 2 == 0 {
                    format!(" xml:id='m{seed}'")
                } else {
                    String::new()
                };
                corpus += &format!("<TEI{id}><text><body><p>{body}</p></body></text></TEI>");
                continue;
            };
            std::fs::write(self.folder().join(file), body).unwrap();
            table += &format!(
                "{file},{year},{}\n",
                ["fiction", "nonfiction"][*seed as usize / 2 % 2]
            );
        }
        // A budget that need not shrink is found quickly.
        let split = "[split]\ntrain_words = 280\ntest_words = 140\nwhere = ['language!=la']";
        let source = format!("[[source]]\npath = '{}'\n", self.texts);
        for (name, content) in [
            (
                format!("{}/letters.xml", self.texts),
                corpus + "</teiCorpus>",
            ),
            (
                "texts.csv".to_owned(),
                table + "letters.xml,1820,nonfiction\n",
            ),
            (
                "study.toml".to_owned(),
                format!("order = 3\n{source}metadata = 'texts.csv'\nset.language = 'xx'\n{split}"),
            ),
            (
                "other.toml".to_owned(),
                format!(
                    "order = 2\n{source}no_stage = true\n\
                     set = {{ year = 1500, language = 'yy', note = 'other' }}\n\
                     {split}\nby = ['language']"
                ),
            ),
        ] {
            std::fs::write(self.root.join(name), content).unwrap();
        }
    }

    fn catalogue(&self) -> Catalogue {
        Catalogue::create(self.root.join("dair.db")).unwrap()
    }

    fn run(&self, study: &str, out: &str) {
        let mut study = Study::load(self.root.join(study).to_str().unwrap()).unwrap();
        study.catalogue = Some(self.root.join("dair.db"));
        study.run(self.root.join(out), &()).unwrap();
    }

    fn add(&self, source: &Source) {
        let changes = self.catalogue().add(source, &()).unwrap();
        assert!(changes.faults.is_empty(), "{:?}", changes.faults);
    }

    fn add_folder(&self, variety: Option<&str>) {
        let source = Source::path(self.folder());
        self.add(&variety.map_or(source.clone(), |variety| {
            source.set("variety", variety).unwrap()
        }));
    }

    fn add_alone(&self, work: &Work) {
        let options = ReadOptions {
            encoding: Some("windows-1252".to_owned()),
            ..ReadOptions::default()
        };
        let source = Source::path(self.folder().join(work.file.as_ref().unwrap()));
        self.add(
            &source
                .options(options)
                .unwrap()
                .set("variety", "own")
                .unwrap(),
        );
    }

    fn entry(&self, at: usize) -> Entry {
        let number = self.works[..=at]
            .iter()
            .filter(|work| work.file.is_none())
            .count();
        let name = self.works[at]
            .file
            .clone()
            .unwrap_or(format!("letters.xml#{number}"));
        self.catalogue()
            .select(&[name], &[], &Scheme::default())
            .unwrap()
            .remove(0)
    }

    fn correct(&self, at: usize, corrections: &BTreeMap<&str, &str>, reverted: &[String]) {
        let mut values = Metadata::default();
        for (field, value) in corrections {
            values.insert(field, value).unwrap();
        }
        self.catalogue()
            .correct(&[self.entry(at)], &values, reverted, &())
            .unwrap();
    }

    fn correct_in_listing(&self, at: usize) {
        let scheme = Scheme::default();
        let entry = self.entry(at);
        let year = entry.metadata.get("year").unwrap().to_owned();
        let listing = Entry::listing(&[entry], &scheme).render(dair::Format::Csv);
        let path = self.root.join("listing.csv");
        std::fs::write(&path, listing.replace(&format!(",{year},"), ",1935,")).unwrap();
        for _ in 0..2 {
            self.catalogue().correct_from(&path, &scheme, &()).unwrap();
        }
    }

    fn with_file(&self, index: Index) -> usize {
        let places = (0..self.works.len()).filter(|&at| self.works[at].file.is_some());
        *index.get(&places.collect::<Vec<_>>())
    }

    fn take(&mut self, step: Step) {
        // A user names a text as the catalogue last showed it.
        if matches!(
            step,
            Step::Correct(..) | Step::Revert(..) | Step::CorrectInListing(_) | Step::AddFile(_)
        ) {
            self.run("study.toml", "");
        }
        let any = |index: Index, project: &Self| index.index(project.works.len());
        match step {
            Step::NewFile => {
                let work = self.new_work(true);
                self.works.push(work);
            }
            Step::NewMember(index) => {
                let (at, work) = (any(index, self), self.new_work(false));
                self.works.insert(at, work);
            }
            Step::Edit(index) => {
                let at = any(index, self);
                self.works[at].body += " kawu";
            }
            Step::Delete(index) => drop(self.works.remove(self.with_file(index))),
            Step::Rename(index) => {
                let at = self.with_file(index);
                self.works[at].file = Some(self.new_name("renamed") + ".txt");
            }
            Step::SwapNames(a, b) => {
                let (a, b) = (self.with_file(a), self.with_file(b));
                let name = self.works[a].file.clone();
                self.works[a].file = std::mem::replace(&mut self.works[b].file, name);
            }
            Step::RenameFolder => {
                std::fs::remove_dir_all(self.folder()).unwrap();
                self.texts = self.new_name("corpus");
            }
            Step::MoveProject | Step::CopyProject => {
                let name = self.new_name("project");
                let old = self.root.clone();
                self.root.set_file_name(name);
                copy(&old, &self.root);
                if matches!(step, Step::MoveProject) {
                    std::fs::remove_dir_all(old).unwrap();
                }
            }
            Step::Correct(index, (field, value)) => {
                let at = any(index, self);
                self.works[at].corrections.insert(field, value);
                self.correct(at, &[(field, value)].into(), &[]);
            }
            Step::Revert(index, field) => {
                let at = any(index, self);
                self.works[at].corrections.remove(field);
                self.correct(at, &BTreeMap::new(), &[field.to_owned()]);
            }
            Step::CorrectInListing(index) => {
                let at = any(index, self);
                self.works[at].corrections.insert("year", "1935");
                self.correct_in_listing(at);
            }
            Step::EditTable(index) => {
                let at = self.with_file(index);
                self.works[at].year += 1;
            }
            Step::AddFolder(variety) => {
                self.variety = variety.or(self.variety);
                self.add_folder(variety);
            }
            Step::AddFile(index) => {
                let at = self.with_file(index);
                self.works[at].was_added_alone = true;
                self.add_alone(&self.works[at]);
            }
            Step::Run => self.run("study.toml", ""),
            Step::RunOtherStudy => self.run("other.toml", "other"),
        }
        self.write();
    }

    /// The same declarations in a new folder, each made once.
    fn afresh(&self, root: PathBuf) -> Self {
        let fresh = Self {
            root,
            ..self.clone()
        };
        fresh.write();
        fresh.add_folder(self.variety);
        for (at, work) in self.works.iter().enumerate() {
            if work.was_added_alone {
                fresh.add_alone(work);
            }
            if !work.corrections.is_empty() {
                fresh.correct(at, &work.corrections, &[]);
            }
        }
        fresh
    }

    /// The lock, which has every text's values, and the report with all its tables and figures.
    fn results(&self) -> BTreeMap<PathBuf, String> {
        self.run("study.toml", "");
        let mut files = BTreeMap::new();
        for name in ["dair.lock", "report.html", "tables", "figures"] {
            for entry in walkdir::WalkDir::new(self.root.join(name)) {
                let path = entry.unwrap().into_path();
                if path.is_file() {
                    let name = path.strip_prefix(&self.root).unwrap().to_owned();
                    files.insert(
                        name,
                        String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned(),
                    );
                }
            }
        }
        files
    }
}

fn copy(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from) {
        let path = entry.unwrap().into_path();
        let target = to.join(path.strip_prefix(from).unwrap());
        if path.is_dir() {
            std::fs::create_dir_all(target).unwrap();
        } else {
            std::fs::copy(path, target).unwrap();
        }
    }
}

/// `PROPTEST_CASES` asks for more histories.
fn config() -> Config {
    let more = std::env::var_os("PROPTEST_CASES").map(|_| Config::default().cases);
    Config {
        cases: more.unwrap_or(6),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_history_ends_as_a_fresh_run(steps in prop::collection::vec(any_step(), 8..20)) {
        let scratch = tempfile::tempdir().unwrap();
        let mut project = Project::new(scratch.path().join("project"));
        for step in steps {
            project.take(step);
        }
        let found = project.results();
        let fresh = project.afresh(scratch.path().join("fresh")).results();
        prop_assert!(found.keys().eq(fresh.keys()));
        for (name, content) in &fresh {
            let mut lines = found[name].lines().zip(content.lines()).skip(2);
            prop_assert_eq!(lines.find(|(a, b)| a != b), None, "{}", name.display());
            prop_assert_eq!(&found[name], content);
        }
        prop_assert_eq!(project.catalogue().entries().unwrap().len(), project.works.len());

        // A reviewer has only the study, its table, the texts and the lock.
        let reviewer = Project { root: scratch.path().join("reviewer"), ..project.clone() };
        reviewer.write();
        std::fs::copy(project.root.join("dair.lock"), reviewer.root.join("dair.lock")).unwrap();
        prop_assert!(reviewer.results() == found);
    }
}
