#!/bin/sh
# Names that a shell, a compiler or a spreadsheet would misread, and C# as Windows saves it.
set -u
. tests/support/tap.sh

top=$PWD
# shellcheck disable=SC2016
odd='-a b,'\''c'\''"d";$(touch x)`touch x`=é漢*: e'
mkdir "$work/$odd" && cd "$work/$odd" || exit 1

# recorded head|steps PAGE: what a page of explain holds, with LF for CRLF.
recorded() {
    sed -n "s/.*id=\"recorded-$1\">\([^<]*\)<.*/\1/p" "$2" | base64 -d | gunzip |
        sed 's/\\r\\n/\\n/g'
}

every_command() {
    export XDG_CACHE_HOME="$PWD/cache $odd"
    cp "$top/examples/boxing.cs" "./$odd.cs"
    "$TENPIN" run --stats "$odd.json" -- "$odd.cs" an-argument | grep 0x12345678
    grep cycles "./$odd.json"
    for format in vcd fst csv; do
        "$TENPIN" trace "./$odd.cs" --method Box -o "$odd.$format"
        [ -s "./$odd.$format" ]
    done
    "$TENPIN" trace "./$odd.cs" --method Box -o - | grep -F -e "$odd.cs:10"
    "$TENPIN" check -- "$odd.vcd"
    "$TENPIN" inspect "./$odd.cs" --at "$odd.cs:10" --report stack | grep 'value = 0x0BADF00D'
    "$TENPIN" explain "./$odd.cs" -o "$odd.html"
    recorded head "./$odd.html" | grep -q 'value = 0x0BADF00D'
    [ ! -e x ]
}

own_rtl() {
    "$TENPIN" rtl-export -- "$odd"
    cp "$top/examples/traces/copy.din" "./$odd.din"
    "$TENPIN" compare "./$odd.din" --ram 16M --rtl "$odd"
}

assemblies() {
    echo 'public class A { public static int N() { return 7; } }' >A.cs
    echo 'class P { static void Main() { System.Console.Write(A.N()); } }' >P.cs
    mcs -target:library A.cs
    mcs -r:A.dll P.cs
    mv A.dll "./$odd.dll"
    mv P.exe "./$odd.exe"
    for compiler in mcs ${DOTNET_ROOT:+roslyn}; do
        [ "$("$TENPIN" run P.cs --reference "$odd.dll" --compiler "$compiler")" = 7 ]
    done
    [ "$("$TENPIN" run "./$odd.exe" --reference "$odd.dll" --dir . --with "$odd.exe")" = 77 ]
}

namesakes() {
    mkdir one two
    echo 'class P { static void Main() { Q.Go(); } } // first' >one/p.cs
    echo 'class Q { public static void Go() { int n = 1; } } // second' >two/p.cs
    echo '// a bystander' >p.cs
    "$TENPIN" explain one/p.cs two/p.cs -o p.html
    recorded head p.html | grep -q '// first.*// second'
    "$TENPIN" inspect one/p.cs two/p.cs --at two/p.cs:1 | grep 'in Q.Go()'
    cd two || return
    for name in ../one/p.cs:P.Main p.cs:Q.Go 2~p.cs:P.Main; do
        "$TENPIN" inspect p.cs ../one/p.cs --at "${name%:*}:1" | grep "runs, in ${name#*:}"
    done
    sed -i 's/^class/public &/' p.cs
    mcs -debug -target:library -out:Q.dll p.cs
    cd ../one || return
    "$TENPIN" explain p.cs --reference ../two/Q.dll -o p.html
    recorded head p.html | grep -q '// first.*// second'
}

# names COMPILER: the longest that a file can have, the library's own, and a cache that is not UTF-8.
names() {
    XDG_CACHE_HOME=$PWD/$(printf 'caf\351')
    for name in "$(printf '%0252d' 0)" System mscorlib; do
        echo 'class P { static void Main() { System.Console.Write(System.Uri.UriSchemeFile); } }' >"$name.cs"
        [ "$("$TENPIN" run "$name.cs" --compiler "$1")" = file ]
    done
}

no_formula() {
    for name in '=1+1' '+1' '-1' '@SUM(1)' "$(printf '\t=1')" "$(printf '\r=1')"; do
        echo '0 10' >"./$name.din"
        for level in pins pages; do
            "$TENPIN" trace --level $level -o - --as csv -- "$name.din" | tail -n 1 |
                grep -E ',(\./|\?)[^,]*\.din:1$'
        done
    done
    printf 'class P { static int n; static void Main() {\n#line 1 "=cmd.cs"\nn = 1; } }' >line.cs
    "$TENPIN" trace line.cs --method Main -o - --as csv | grep ',\./=cmd\.cs:1$'
}

# observe FOLDER COMPILER: all that Tenpin shows of FOLDER/p.cs.
observe() (
    cd "$1" || exit 1
    "$TENPIN" inspect p.cs --compiler "$2" --at p.cs:5 --report stack,object >seen
    "$TENPIN" explain p.cs --compiler "$2" -o p.html >>seen
    { recorded head p.html && recorded steps p.html; } >>seen
)

windows_files() {
    mkdir -p clean
    printf '%s\n' 'class P {' '  static void Main() {' '    string s = "é漢";' '    int n = 3;' \
        '    System.Console.WriteLine(s + n); // ü' '  }' '}' >clean/p.cs
    observe clean "$1"
    grep 'é漢3' clean/seen
    grep -c '// ü' clean/seen | grep -x 2
    for encoding in UTF-8 UTF-16LE UTF-16BE; do
        mkdir -p $encoding
        { printf '\357\273\277' && sed 's/$/\r/' clean/p.cs; } | iconv -f UTF-8 -t $encoding >$encoding/p.cs
        observe $encoding "$1"
        diff clean/seen $encoding/seen
    done
}

check "an awkward name works in every command" every_command
check "and as a folder of RTL" own_rtl
check "and as an assembly or a reference" assemblies
check "sources of one name are told apart" namesakes
check "a file's name cannot become a formula" no_formula
for compiler in mcs ${DOTNET_ROOT:+roslyn}; do
    check "names that would trip $compiler" names "$compiler"
    check "C# saved on Windows reads like a clean file under $compiler" windows_files "$compiler"
done
