// Spans, ref fields, inline arrays and static abstract members.
using System.Runtime.CompilerServices;

ReadOnlySpan<int> table = [1, 1, 2, 3, 5, 8];
Span<string> names = ["x", "y" + table[5], "z"];
Span<byte> bytes = stackalloc byte[] { 1, 2, 3 };
ReadOnlySpan<byte> utf8 = "héllo"u8;
ReadOnlySpan<char> word = "tenpin".AsSpan(3);
Console.WriteLine($"{Sum(table[2..])} {Sum(1, 2, args.Length)} {names[1]} {bytes[^1]} {utf8.Length} {word} {word is "pin"}");

var cells = new int[3];
var cursor = new Cursor(ref cells[1]);
var frames = new Frames();
for (int i = 0; i < 10; i++)
    frames[i] = new string('x', i);
GC.Collect();
cursor.Target += 5;
int letters = 0;
foreach (string frame in frames)
    letters += frame.Length;
Console.WriteLine($"{cells[1]} {letters} {Unsafe.SizeOf<Frames>() / IntPtr.Size}");
Unsafe.Add(ref cells[0], 2) = Unsafe.As<uint, int>(ref Unsafe.AsRef(uint.MaxValue));
Console.WriteLine($"{cells[2]} {Unsafe.IsNullRef(ref Unsafe.NullRef<int>())} {Unsafe.IsNullRef(ref cells[0])}");
Console.WriteLine(Total<Score>([new(9), new(10), new(30)]).Pins);
unsafe
{
    delegate*<int, int> twice = &Twice;
    Console.WriteLine(twice(21));
}

static int Twice(int n) => 2 * n;

static int Sum(params ReadOnlySpan<int> values)
{
    int sum = 0;
    foreach (int value in values)
        sum += value;
    return sum;
}

static T Total<T>(T[] values) where T : IAddable<T> => values.Aggregate(T.Zero, (sum, next) => sum + next);

interface IAddable<T> where T : IAddable<T>
{
    static abstract T Zero { get; }
    static abstract T operator +(T left, T right);
}

record struct Score(int Pins) : IAddable<Score>
{
    public static Score Zero => new(0);
    public static Score operator +(Score left, Score right) => new(left.Pins + right.Pins);
}

ref struct Cursor
{
    public ref int Target;
    public Cursor(ref int target) => Target = ref target;
}

[InlineArray(10)]
struct Frames { string first; }
