use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Contents, Vec3};
use farlands_workshop::Level;
use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub const FARLANDS: &str = env!("CARGO_BIN_EXE_farlands");

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self {
            status: output.status.code().unwrap_or(-1),
            out,
            err,
        }
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn fails(self, status: i32, words: &[&str]) -> Self {
        assert!(
            self.status == status && words.iter().all(|word| self.err.contains(word)),
            "{words:?}: {self:#?}"
        );
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// A folder to work in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(
            tempfile::Builder::new()
                .prefix("my maps ")
                .tempdir()
                .unwrap(),
        )
    }

    /// With a level as `a.map`.
    pub fn with(level: &Level) -> Self {
        let desk = Self::new();
        level.save(&desk.path("a.map")).unwrap();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Replaces a text in a file.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.read(name)).unwrap();
        assert!(text.contains(old), "{name} has no {old}");
        self.write(name, text.replace(old, new));
    }

    /// Every file, hidden ones too, with its bytes.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut todo) = (BTreeMap::new(), vec![self.path("")]);
        while let Some(path) = todo.pop() {
            match path.read_dir() {
                Ok(entries) => todo.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => _ = files.insert(path.clone(), fs::read(path).unwrap()),
            }
        }
        files.remove(&self.path("input.txt"));
        files
    }

    /// A call of `farlands` here, with arguments that hold no spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(FARLANDS);
        command
            .args(line.split_whitespace())
            .current_dir(self.0.path());
        command
    }

    pub fn bsp(&self, name: &str) -> Bsp {
        Bsp::read(&self.read(name)).unwrap()
    }

    /// Runs `farlands` with arguments that hold no spaces.
    pub fn run(&self, line: &str) -> Run {
        self.start(FARLANDS, &line.split_whitespace().collect::<Vec<_>>(), "")
    }

    /// Runs `farlands` on a map that it has a warning for, and kills it in the middle of its work.
    pub fn kill_when_it_warns(&self, line: &str) {
        let mut child = self.command(line).stderr(Stdio::piped()).spawn().unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
    }

    pub fn start(&self, program: impl AsRef<Path>, arguments: &[&str], input: &str) -> Run {
        self.write("input.txt", input);
        let input = Stdio::from(fs::File::open(self.path("input.txt")).unwrap());
        let program = program.as_ref();
        let output = Command::new(program)
            .args(arguments)
            .current_dir(self.0.path())
            .stdin(input)
            .output();
        Run::from(output.unwrap_or_else(|error| panic!("{}: {error}", program.display())))
    }
}

/// A sealed room with a light, which compiles without a warning.
pub fn lit_room() -> Level {
    Level::room(256, 256).point("light", [0, 0, 200], &[("_light", "200")])
}

/// The bytes of a BSP's lump.
pub fn lump(file: &[u8], index: usize) -> &[u8] {
    let field = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    &file[field(4 + 8 * index)..][..field(8 + 8 * index)]
}

/// A BSP as other tools leave one: lumps in another order, an entity lump of their own spelling, and
/// perhaps Blue Shift's header and bytes at the end.
pub fn relaid(file: &[u8], is_swapped: bool, tail: &[u8]) -> Vec<u8> {
    let mut out = file[..124].to_vec();
    for index in (0..15).rev() {
        let mut bytes = lump(file, index).to_vec();
        if index == 0 {
            bytes = String::from_utf8(bytes)
                .unwrap()
                .replace("{\n", "{ \n")
                .into();
        }
        let entry = index ^ usize::from(is_swapped && index < 2);
        let place = [out.len(), bytes.len()].map(|n| (n as u32).to_le_bytes());
        out[4 + 8 * entry..][..8].copy_from_slice(place.as_flattened());
        out.extend(bytes);
    }
    [&out, tail].concat()
}

/// What a hull of the world and of its `func_wall`s has at points all over the world.
pub fn collision(bsp: &Bsp, hull: usize) -> Vec<bool> {
    let walls = bsp
        .entities
        .iter()
        .filter(|own| own.class() == b"func_wall");
    let models = walls.filter_map(|own| own.brush_model()).chain([0]);
    let hulls: Vec<_> = models.map(|model| bsp.hull(model, hull).unwrap()).collect();
    let (mut random, [low, high]) = (fastrand::Rng::with_seed(3), bsp.models[0].bounds);
    let is_solid = |_| {
        let point = low + (high - low) * Vec3::from_array([(); 3].map(|()| random.f32()));
        (hulls.iter()).any(|own| own.contents(point.to_array()) == Contents::SOLID)
    };
    (0..20_000).map(is_solid).collect()
}

/// A path from the repository's root.
pub fn rooted(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}
