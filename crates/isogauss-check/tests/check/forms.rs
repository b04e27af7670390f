//! What other programs print: indexes, JSON, laws, vectors and matrices.

use std::io::{Read, repeat};

use isogauss_check::{Format, Matrix, Reader};

use crate::files::{npy, read_with, reads, refuses};
use crate::support::words;

#[test]
fn mathematics_programs_and_json() {
    for (text, note) in [
        ("[1]    3   -2\n[3] 1200    0\n", "index"),
        ("     [,1] [,2]\n[1,]    3   -2\n[2,] 1200    0\n", "index"),
        (
            "\"x\"\n\"4\" 3\n\"2\" -2\n\"9\" 1200\n\"1\" 0\n",
            "only column 'x'",
        ),
        (
            "     x\n1    3\n2   -2\n3 1200\n4    0\n",
            "only column 'x'",
        ),
        (
            "      0\n0     3\n1    -2\n2  1200\n3     0\n",
            "only column '0'",
        ),
        (
            "7  3\n8  -2\n9  1200\n10  0\nName: x, dtype: int64\n",
            "only column 2",
        ),
        ("x <- c(3L, -2L, 1200L,\n0L)", ""),
        (
            "4-element Vector{Int64}:\n    3\n   -2\n 1200\n    0\n",
            "heading",
        ),
        ("Int16[3 -2; 1200 0]", ""),
        ("%1 = [3, -2, 1200, 0]~", ""),
        ("Vecsmall([3, -2, 1200, 0])", ""),
        ("Out[2]= {{3, -2}, \\\n{1200, 0}}", ""),
        (r#"{"samples": [3, -2, 1.2e3, 0]}"#, ""),
        (
            r#"{"run": {"sigma": 3.2, "z": [[3, "-2"], [1200, 0]]}}"#,
            "'run.sigma'",
        ),
        (r#"{"x":{"0":3,"1":-2,"2":1200,"3":0}}"#, ""),
        (
            r#"[{"i":0,"z":3},{"i":1,"z":-2},{"i":2,"z":1200},{"i":3,"z":0}]"#,
            "'i'",
        ),
        ("{\"z\":3}\n{\"z\":-2}\n{\"z\":1200}\n{\"z\":0}\n", ""),
        ("[3, -2]\n[1200, 0]\n", ""),
        ("{\"sigma\": 3.2}\n3\n-2\n1200\n0\n", "heading"),
    ] {
        reads(&Reader::new(), text, note);
    }
    reads(&Reader::new().column("all"), "[1] 3 -2 1200 0", "index");
    let no_key = read_with(&Reader::new().column("x"), &b"i,x\n,1\n5,2\n"[..]);
    assert_eq!(no_key.unwrap().0, [1, 2]);
    let two = r#"{"a": [1, 5], "z": [3, -2, 1200, 0]}"#;
    reads(&Reader::new().column("z"), two, "");
    refuses(&Reader::new().column("y"), two, "'a', 'z'");
    let late = format!("{{\"a\": {:?}, \"z\": [1, 2]}}", [7; 100_000]);
    for (text, words) in [
        (two, "'a', 'z'"),
        (&late, "'z', 'a'"),
        ("{\"z\": [1,\n2.5]}", "line 2: '2.5'"),
        ("{\"z\": [1, null]}", "'null'"),
        ("{\"z\": [1, 2", "not valid"),
        ("{'z': [1, 2]}", "json.dump"),
        ("3-element Vector{Int64}:\n 1\n ⋮\n 2", "not printed"),
        ("{1, <<98>>, 2}", "not printed"),
        ("0  5\n1  4\n  ..\n98  3\n", "not printed"),
        (
            "[1] 1 2\n [ reached getOption(\"max.print\") ]",
            "not printed",
        ),
        ("[[1]]\n[1] 3 4\n[[2]]\n[1] 5 6\n", "outside the list"),
        ("[1] 3 4\n[[2]]\n[1] 5 6\n", "outside the list"),
        ("[Mod(1, 7), Mod(2, 7)]", "lift"),
        ("MATLAB 5.0\0", "writematrix"),
    ] {
        refuses(&Reader::new(), text, words);
    }
    let wide = format!("{{\"z\": {:?}}}", [i128::MIN, i128::MAX]);
    assert_eq!(
        read_with(&Reader::new(), wide.as_bytes()).unwrap().0,
        [i128::MIN, i128::MAX]
    );
    let endless = read_with(&Reader::new(), br#"{"z": ""#.chain(repeat(b'a')));
    assert!(endless.unwrap_err().to_string().contains("does not end"));
}

#[test]
fn what_counts_is_never_taken_for_samples_in_silence() {
    let samples: Vec<_> = words(200)
        .iter()
        .map(|word| (word % 15) as i128 - 7)
        .collect();
    let rows = |width: usize, gap: &str, index: fn(usize) -> Option<usize>| -> String {
        let row = |(at, row): (usize, &[i128])| {
            let cells = index(at)
                .map(|at| at as i128)
                .into_iter()
                .chain(row.iter().copied());
            cells
                .map(|cell| cell.to_string())
                .collect::<Vec<_>>()
                .join(gap)
                + "\n"
        };
        samples.chunks(width).enumerate().map(row).collect()
    };
    let (plain, all) = (Reader::new(), Reader::new().column("all"));
    for (reader, text, note) in [
        (&all, format!(",0,1,2,3\n{}", rows(4, ",", Some)), "index"),
        (
            &all,
            format!(",1,2\n{}", rows(2, ",", |at| Some(at * 37 % 101))),
            "index",
        ),
        (
            &all,
            format!("0,1,2,3\n{}", rows(4, ",", |_| None)),
            "heading",
        ),
        (&all, format!("  0 1\n{}", rows(2, " ", Some)), "heading"),
        (&plain, rows(4, " ", |at| Some(at % 10)), "index"),
        (&all, rows(50, ",", Some), "took column 1"),
        (&plain, rows(1, "  ", |at| Some(100 + at)), "only column 2"),
        (&plain, rows(1, "  ", |at| Some(at * at)), "only column 2"),
        (
            &plain,
            "# comment\n".repeat(30_000) + &rows(1, "", |_| None),
            "29992 comment or heading line(s), the first at line 9",
        ),
    ] {
        let (found, notes) = read_with(reader, text.as_bytes()).unwrap();
        assert!(
            found == samples && notes.contains(note),
            "{text:.40}: {notes}"
        );
    }
    let notes = |text: &str| read_with(&all, text.as_bytes()).unwrap().1;
    assert!(notes("0,1\n5,3\n").contains("line 1 counts"));
    let count: String = (0..99).map(|at| format!("{at}\n")).collect();
    assert!(notes(&count).starts_with("the first values count"));
    // pandas heads one column `0`. As a sample it would fail a far law, a wide one, or a coset.
    for below in ["1000\n1003\n", "-98765432\n12345678\n", "1\n-1\n"] {
        assert!(notes(&format!("0\n{}", below.repeat(20))).contains("heading"));
    }
    let likely = format!("0\n{}", rows(1, "", |_| None));
    assert_eq!(notes(&likely), "");
    let (found, note) = read_with(&plain.clone().named_csv(true), likely.as_bytes()).unwrap();
    assert!(found.len() == 201 && note.contains("line 1 counts"));
    assert!(!notes("0,1\n1,5\n2,3\n3,3\n").contains("line 1 counts"));
    assert!(notes(&format!("0,1\n{}", "0,2\n-2,0\n".repeat(20))).contains("heading"));
    let wide = (0..99).map(|at| format!("{} {}\n", at * 89 % 211, 999 * (at * 37 % 101 - 50)));
    for shuffled in [rows(1, " ", |at| Some(at * 89 % 211)), wide.collect()] {
        refuses(&plain, &shuffled, "shuffled index");
        refuses(&all, &shuffled, "shuffled index");
    }
    let pairs: Vec<_> = samples.iter().enumerate().collect();
    refuses(&plain, format!("{pairs:?}"), "value 1 of each row counts");
}

#[test]
fn a_page_break_is_a_blank_line() {
    reads(&Reader::new(), "3\n\x0c\n-2\n1200\n0\n", "");
    reads(
        &Reader::new(),
        ",0\n\x0c\n0,3\n1,-2\n2,1200\n3,0\n",
        "column",
    );
    let unkeyed = read_with(&Reader::new().column("2"), &b",3\n\x0c\n,-2\n"[..]);
    assert_eq!(unkeyed.unwrap().0, [3, -2]);
    let matrix = Matrix::integers(&b",0,1\n\x0c\n0,3,-1\n1,4,5\n"[..], 9).unwrap();
    assert_eq!(matrix.entries, [3, -1, 4, 5]);
}

#[test]
fn raw_integers_of_every_width() {
    use Format::*;
    for (format, size, top) in [
        (I8, 1, -1),
        (I16, 2, -1),
        (I128, 16, -1),
        (U32, 4, u32::MAX.into()),
        (U64, 8, u64::MAX.into()),
        (U128, 16, i128::MAX),
    ] {
        let file = [5, top]
            .map(|x: i128| x.to_le_bytes()[..size].to_vec())
            .concat();
        assert_eq!(
            read_with(&Reader::new().format(format), &file[..])
                .unwrap()
                .0,
            [5, top]
        );
    }
    refuses(&Reader::new(), [254, 255, 255, 255, 253, 255], "i16");
    refuses(&Reader::new().format(U128), [255; 16], "--modulus");
    for descr in ["<f2", "<f16"] {
        refuses(&Reader::new(), npy(descr, "(1,)", &[0; 16]), "astype");
    }
}

#[test]
fn residues_of_a_wide_modulus_are_centred() {
    for greatest in [1 << 127, u128::MAX - 159, u128::MAX] {
        let (reader, residues) = (
            Reader::new().center_residues(Some(greatest)),
            [3, greatest - 1, 1200, 0],
        );
        reads(&reader, format!("{residues:?}"), "");
        reads(
            &reader.format(Format::U128),
            residues.map(u128::to_le_bytes).concat(),
            "",
        );
    }
    let reader = Reader::new().center_residues(Some(1 << 127));
    refuses(&reader, u128::MAX.to_string(), "128 signed bits");
}

fn laws(reader: &Reader, text: &str) -> Result<Vec<(i128, f64, f64)>, String> {
    let mut all = Vec::new();
    let outcome = reader.read_with_laws(text.as_bytes(), |batch| {
        let (center, sigma) = (batch.center.unwrap_or(0.0), batch.sigma.unwrap_or(0.0));
        all.extend(batch.samples.iter().map(|&z| (z, center, sigma)));
        Ok(())
    });
    outcome.map(|_| all).map_err(|error| error.to_string())
}

#[test]
fn samples_keep_their_own_laws() {
    let expected = [(12, 10.25, 1.5), (9, 10.25, 1.5), (-3, -3.5, 1.75)];
    let (plain, columns) = (
        Reader::new(),
        Reader::new().center_column("c").sigma_column("s"),
    );
    let blocks = "mu = 10.25, sigma = 1.5\n12, 9, \nmu = -3.5, sigma = 1.75\n-3, \n";
    for (reader, text) in [
        (&plain, blocks),
        (
            &plain,
            "# center: 10.25\n# sigma: 1.5\n12\n9\n# center: -7/2\n# sigma: 1.75\n-3",
        ),
        (
            &plain,
            "mu=10.25 sigma=1.5\n[12, 9]\nmu=-3.5 sigma=1.75\n[-3]",
        ),
        (&columns, "z;c;s\n12;10,25;1,5\n9;10,25;1,5\n-3;-3,5;1,75\n"),
        (
            &columns,
            r#"[{"z":12,"c":10.25,"s":1.5},{"c":10.25,"s":1.5,"z":9},{"z":-3,"c":-3.5,"s":1.75}]"#,
        ),
    ] {
        assert_eq!(laws(reader, text).as_deref(), Ok(&expected[..]), "{text}");
    }
    let long: String = (0..5000)
        .map(|at| format!("{at}.5,1,{}\n", at % 2))
        .collect();
    let found = laws(&columns, &format!("c,s,z\n{long}")).unwrap();
    assert!(
        found
            .into_iter()
            .eq((0..5000).map(|at| (at % 2, at as f64 + 0.5, 1.0)))
    );
    refuses(
        &plain,
        blocks,
        "line 3: 'mu = -3.5, sigma = 1.75' heads a block",
    );
    for (reader, text, words) in [
        (
            &plain,
            "1\nmu = 1, sigma = 2\n2",
            "line 2: the samples above have no centre",
        ),
        (&columns, r#"[{"z":1,"c":0},{"z":2,"s":1}]"#, "is missing"),
        (&columns, "z,c,s\n1,nan,1", "not finite"),
        (
            &columns,
            "z,c,s\n1,0.5,1\n2,,1",
            "line 3: the centre or σ is missing",
        ),
        (&columns, "z,m,s\n1,0.5,1", "--center-column one of"),
        (&columns, r#"{"z":[1,2],"c":[0,0],"s":[1,1]}"#, "save CSV"),
    ] {
        let message = laws(reader, text).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

fn vectors(file: impl AsRef<[u8]>, dimension: Option<usize>) -> Result<Vec<Vec<i128>>, String> {
    let mut all = Vec::new();
    let outcome = Reader::new().read_vectors(file.as_ref(), dimension, |vector| {
        all.push(vector.to_vec());
        Ok(())
    });
    outcome.map(|_| all).map_err(|error| error.to_string())
}

#[test]
fn rows_are_vectors_and_matrices() {
    let rows = vec![vec![3, -1, 0], vec![4, 7, 6]];
    let array = npy("|i1", "(2, 3)", &[3, 255, 0, 4, 7, 6]);
    let texts = [
        "[[3 -1 0]\n[4 7 6]\n]\n",
        "[ 3 -1  0]\n[ 4  7  6]",
        "(3, -1, 0)\n(4, 7, 6)",
        "3 -1 0\n4 7 6",
        "a,b,c\n3,-1,0\n4,7,6\n",
        ",0,1,2\n0,3,-1,0\n1,4,7,6\n",
        "[3, -1, 0; 4, 7, 6]",
        "[1] 3 -1\n[3] 0\n[1] 4 7\n[3] 6\n",
        "[[np.int64(3), np.int64(-1), np.int64(0)], [4, 7, 6]]",
        "{\"v\": [3, -1, 0]}\n{\"v\": [4, 7, 6]}",
    ];
    for file in texts.map(Vec::from).into_iter().chain([array]) {
        assert_eq!(
            vectors(&file, None),
            Ok(rows.clone()),
            "{}",
            file.escape_ascii()
        );
        assert_eq!(vectors(&file, Some(3)), Ok(rows.clone()));
        assert!(vectors(&file, Some(2)).is_err());
        let matrix = Matrix::integers(&file[..], 3).unwrap();
        assert_eq!(
            (matrix.rows, matrix.columns, matrix.entries),
            (2, 3, rows.concat())
        );
        assert!(Matrix::integers(&file[..], 2).is_err());
    }
    for flat in ["3 -1 0 4 7 6", "3\n-1\n0\n4\n7\n6"] {
        assert_eq!(vectors(flat, Some(3)), Ok(rows.clone()));
        assert!(vectors(flat, Some(4)).is_err());
    }
    let mut fortran = npy("|i1", "(2, 3)", &[3, 4, 255, 7, 0, 6]);
    let at = fortran
        .windows(5)
        .position(|word| word == b"False")
        .unwrap();
    fortran[at..at + 5].copy_from_slice(b"True ");
    assert_eq!(
        Matrix::integers(&fortran[..], 9).unwrap().entries,
        rows.concat()
    );
    assert!(
        vectors(&fortran, None)
            .unwrap_err()
            .contains("ascontiguousarray")
    );

    let reals = Matrix::reals("[ 2.5 1/4]\n[25e-2 3]".as_bytes(), 9).unwrap();
    assert_eq!(reals.entries, [2.5, 0.25, 0.25, 3.0]);
    assert!(Matrix::reals("0,5;1.200".as_bytes(), 9).is_err());
    let integers = |file: &mut dyn Read| {
        Matrix::integers(file, 9)
            .map(|matrix| matrix.entries)
            .map_err(|error| error.to_string())
    };
    assert_eq!(
        integers(&mut "0,1\n3,-1\n4,5".as_bytes()),
        Ok(vec![3, -1, 4, 5])
    );
    assert_eq!(integers(&mut "0,1\n3,-1".as_bytes()), Ok(vec![0, 1, 3, -1]));
    for (text, words) in [
        ("1 2\n3\n", "line 2: row 2 has 1 value(s), not 2"),
        ("0,5,0,0\n1,0,5,0\n2,0,0,5", "as an index does"),
        (&"1\n".repeat(10), "more than 9 rows"),
        (&"1 ".repeat(10), "more than 9 values"),
        ("x1,2,3\n4,5,6\n", "may be a row"),
        ("", "no matrix"),
    ] {
        let message = integers(&mut text.as_bytes()).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}
