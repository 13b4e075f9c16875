// What the fuzzers start from: much of the metadata and of CIL, and little of the class library.
using System;

interface IShape<out T> { T Tag(); }

[Flags] enum Sides : byte { Left = 1, Right = 2 }

struct Pair<T> {
    public T first;
    public long second;
    public override int GetHashCode() { return (int)second; }
}

[Serializable] class Shape : IShape<string> {
    protected static readonly int[] Primes = { 2, 3, 5, 7, 11 };
    [ThreadStatic] static int made;
    public const string Kind = "shape";
    public Shape() { made++; }
    public int Made { get { return made; } }
    public virtual U Pick<U>(U a, U b) { return a; }
    string IShape<string>.Tag() { return Kind; }
}

sealed class Square : Shape {
    public override U Pick<U>(U a, U b) { return Primes[1] > 2 ? b : a; }
}

class Program {
    delegate int Step(int value);
    static Pair<object> kept;

    static int Twice(int value) { return checked(2 * value); }

    static unsafe int Roomy(int count, object thing, ref double real) {
        var pair = new Pair<string> { first = "first", second = count };
        var grid = new short[2, 3];
        byte* bytes = stackalloc byte[8];
        int total = 0;
        for (int i = 0; i < count; i++) {
            switch (i) {
            case 0: grid[1, 2] = (short)-i; break;
            case 1: bytes[i] = (byte)Sides.Right; break;
            case 2: real = real / 3 + (float)pair.second; break;
            default: total += new Step(Twice)(i) >> 1; break;
            }
        }
        try {
            kept.first = pair;
            total += ((Pair<string>)kept.first).GetHashCode();
            total += ((IShape<object>)thing).Tag() is string ? 1 : 0;
            fixed (char* text = pair.first) total += text[1];
            total += (int?)(object)total ?? 0;
            if (total > 0) throw new InvalidOperationException();
        } catch (InvalidOperationException) when (total != 0) {
            total += ((Shape)thing).Pick(1, 2) + ((Shape)thing).Made;
        } finally {
            total %= 100;
        }
        return total + grid[1, 2];
    }

    static int Main() {
        double real = 1;
        // To print an unhandled exception would take most of the fuzzer's time.
        try {
            return Roomy(5, new Square(), ref real);
        } catch (InvalidProgramException) {
            return -1;
        } catch (Exception) {
            return -2;
        }
    }
}
