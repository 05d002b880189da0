//! Generates homes, and the ways in which people write them.

use std::collections::BTreeSet;

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};

use crate::domain::Shipping;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Country {
    Us,
    Kr,
    Cn,
    Tr,
}

impl Country {
    pub const ALL: [Self; 4] = [Self::Us, Self::Kr, Self::Cn, Self::Tr];

    fn streets(self) -> &'static [&'static str] {
        match self {
            Self::Us => &[
                "Oak",
                "Oak Hill",
                "Maple Hill",
                "Main",
                "Forest",
                "5th",
                "15th",
                "Lake View",
                "Lakeside",
                "Washington",
            ],
            Self::Kr => &["테헤란", "도산대", "봉은사", "중앙", "시청", "구로", "세종대", "한강대", "올림픽", "학동"],
            Self::Cn => &["建国", "中山", "人民", "解放", "长安", "三里屯", "和平", "南京", "五一", "新华"],
            Self::Tr => &["Gül", "Lale", "İnönü", "Atatürk", "Çiçek", "Şair Nedim", "1453.", "145.", "Bağdat", "Işık"],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    country: Country,
    area: usize,
    street: &'static str,
    /// Tells apart streets of the same name, such as Oak Street and Oak Avenue.
    kind: usize,
    house: usize,
    block: usize,
    /// The floor and the door on that floor.
    flat: Option<(usize, usize)>,
}

fn pick<'a>(dice: &mut StdRng, options: &[&'a str]) -> &'a str {
    options.choose(dice).unwrap()
}

fn junk(dice: &mut StdRng) -> String {
    (0..dice.random_range(2..5)).map(|_| dice.random_range('A'..='Z')).collect()
}

fn chinese(number: usize, dice: &mut StdRng) -> String {
    if dice.random_bool(0.3) {
        "一二三四五六".chars().nth(number - 1).unwrap().into()
    } else {
        number.to_string()
    }
}

impl Home {
    pub fn neighbourhoods(country: Country, count: usize, dice: &mut StdRng) -> BTreeSet<Self> {
        let mut homes = BTreeSet::new();
        while homes.len() < count {
            let (area, street, kind) =
                (dice.random_range(0..3), pick(dice, country.streets()), dice.random_range(0..3));
            let house = Self { country, area, street, kind, house: dice.random_range(1..40), block: 1, flat: None };
            if dice.random_bool(0.6) {
                homes.insert(house);
                continue;
            }
            for _ in 0..dice.random_range(2..12) {
                let block = if [Country::Kr, Country::Cn].contains(&country) { dice.random_range(1..4) } else { 1 };
                homes.insert(Self { block, flat: Some((dice.random_range(1..13), dice.random_range(1..5))), ..house });
            }
        }
        homes
    }

    /// Writes the address in one of its usual forms. A person who `hides` also distorts it.
    pub fn write(&self, hides: bool, dice: &mut StdRng) -> Shipping {
        let mut street = self.street.to_owned();
        if hides && dice.random_bool(0.25) && !street.starts_with(|it: char| it.is_ascii_digit()) {
            let (at, letter) = *Vec::from_iter(street.char_indices().skip(1)).choose(dice).unwrap();
            let doubled = letter.is_ascii_alphabetic() && dice.random_bool(0.5);
            street.insert(at, if doubled { letter } else { *['.', '-', '_', ' ', '\u{200b}'].choose(dice).unwrap() });
        }
        let (code, mut line1, mut line2) = match self.country {
            Country::Us => self.american(&street, dice),
            Country::Kr => self.korean(&street, dice),
            Country::Cn => self.chinese(&street, dice),
            Country::Tr => self.turkish(&street, dice),
        };
        match dice.random_range(0..if hides { 10 } else { 1 }) {
            1 | 2 => line1 = format!("{} {line1}", junk(dice)),
            3 | 4 => line2 = format!("{line2} {}", junk(dice)),
            5 => line1 = format!("{}{line1} {}", pick(dice, &["*", "..", "~"]), pick(dice, &["!!", ",,", "()"])),
            // No rule can tell a single junk letter from a flat's letter, so this duplicate cannot be found.
            6 if dice.random_bool(0.3) => line2 = format!("{line2} {}", &junk(dice)[..1]),
            _ => {}
        }
        if dice.random_bool(0.3) {
            line1 = format!("{line1}, {}", std::mem::take(&mut line2));
        }
        let mut respell = |text: String| match dice.random_range(0..6) {
            0 => text.to_uppercase(),
            1 => text.to_lowercase(),
            2 if hides => {
                let wide =
                    |it: char| if it.is_ascii_graphic() { char::from_u32(it as u32 + 0xfee0).unwrap() } else { it };
                text.chars().map(wide).collect()
            }
            _ => text,
        };
        let [line1, line2, postal_code] = [line1, line2, code].map(|text| Some(respell(text)));
        let country = Some(format!("{:?}", self.country).to_uppercase());
        Shipping { line1, line2, postal_code, country, ..Shipping::default() }
    }

    fn american(&self, street: &str, dice: &mut StdRng) -> (String, String, String) {
        let name = if street == "5th" && dice.random_bool(0.3) { "Fifth" } else { street };
        let (direction, kind) = match self.kind {
            0 => ("", pick(dice, &["Street", "St", "St."])),
            1 => (pick(dice, &["North", "N", "N."]), pick(dice, &["Street", "St", "Str."])),
            _ => ("", pick(dice, &["Avenue", "Ave", "Av."])),
        };
        let flat = self.flat.map_or(String::new(), |(floor, door)| {
            let label = pick(dice, &["Apt ", "Apt. #", "Apartment ", "Unit ", "#", "No. ", "Ste "]);
            match self.house % 2 {
                0 => format!("{label}{floor}{}{}", pick(dice, &["", "", "-", " "]), &"ABCD"[door - 1..door]),
                _ if dice.random_bool(0.15) => format!("Floor {floor}, {label}{floor}0{door}"),
                _ => format!("{label}{floor}0{door}"),
            }
        });
        let code = format!("9411{}{}", self.area, pick(dice, &["", "", "-1234", " 5678"]));
        let line = format!("{} {direction} {name} {kind}", self.house);
        if flat.starts_with("Apt") && dice.random_bool(0.1) { (code, flat, line) } else { (code, line, flat) }
    }

    fn korean(&self, street: &str, dice: &mut StdRng) -> (String, String, String) {
        let (city, gap) = (pick(dice, &["", "", "서울 강남구 ", "서울특별시 강남구 "]), pick(dice, &["", " "]));
        let road = [format!("로{gap}"), format!("로{gap}7길 "), format!("로{gap}17길 ")];
        let flat = self.flat.map_or(String::new(), |(floor, door)| {
            let (block, name) = (100 + self.block, pick(dice, &["", "", "한빛아파트 ", "(역삼동) "]));
            match dice.random_range(0..4) {
                0 => format!("{name}{block}-{floor}0{door}"),
                1 => format!("{name}{block}동 {floor}층 {floor}0{door}호"),
                _ => format!("{name}{block}동{gap}{floor}0{door}호"),
            }
        });
        (format!("0623{}", self.area), format!("{city}{street}{}{}", road[self.kind], self.house), flat)
    }

    fn chinese(&self, street: &str, dice: &mut StdRng) -> (String, String, String) {
        let (city, kind) = (pick(dice, &["", "", "北京市朝阳区", "朝阳区 "]), ["路", "东路", "街"][self.kind]);
        let flat = self.flat.map_or(String::new(), |(floor, door)| {
            let (estate, stair) = (pick(dice, &["", "", "阳光花园"]), 1 + door / 3);
            let (block, building) = (chinese(self.block, dice), pick(dice, &["号楼", "栋", "幢"]));
            let (written, room) = (chinese(stair, dice), pick(dice, &["室", ""]));
            match dice.random_range(0..3) {
                0 => format!("{estate}{}-{stair}-{floor}0{door}", self.block),
                _ => format!("{estate}{block}{building}{written}单元{floor}0{door}{room}"),
            }
        });
        (format!("10002{}", self.area), format!("{city}{street}{kind}{}号", self.house), flat)
    }

    fn turkish(&self, street: &str, dice: &mut StdRng) -> (String, String, String) {
        let quarter =
            format!("{} {}", ["Caferağa", "Moda", "Caferağa"][self.kind], pick(dice, &["Mahallesi", "Mah.", "Mh."]));
        let kind =
            pick(dice, if self.kind == 2 { &["Caddesi", "Cad.", "Cd."] } else { &["Sokak", "Sok.", "Sk.", "Sokağı"] });
        let flat = self.flat.map_or(String::new(), |(floor, door)| {
            let (number, name) = (4 * floor + door, pick(dice, &["", "", "Huzur Apt. "]));
            match dice.random_range(0..4) {
                0 => format!("/{number}"),
                1 => format!("{name}Kat:{floor} Daire:{number}"),
                2 => format!("{name}K:{floor} D:{number}"),
                _ => format!("{name}Daire {number}"),
            }
        });
        let mut line = format!("{quarter} {street} {kind} {}{}", pick(dice, &["No:", "No: ", "No.", ""]), self.house);
        if dice.random_bool(0.3) {
            let index = |it| "çğıöşüÇİŞ".chars().position(|known| known == it);
            line = line.chars().map(|it| index(it).map_or(it, |at| b"cgiosuCIS"[at] as char)).collect();
        }
        (format!("3471{}", self.area), line, flat)
    }
}
