// Patterns, ranges, init, required, primary constructors and extension members.
object?[] things = [null, 3, -4L, "pin", new Circle(2), new Box { Width = 3, Height = 3 }, new[] { 1, 2, 3, 4 }, (1, 'x')];
foreach (var thing in things)
    Console.WriteLine(thing switch
    {
        null => "nothing",
        int and > 0 and < 10 => "a digit",
        long n when n < 0 => $"minus {-n}",
        string { Length: 3 } s => s[^1] + s[..2],
        Circle(var radius) => $"circle {radius}",
        Box { Width: var w, Height: var h } when w == h => $"square {w}",
        int[] and [1, .. var middle, 4] => $"around {string.Join("", middle)}",
        (int, char c) => $"pair {c}",
        _ => "other",
    });

try { Console.WriteLine(things.Length switch { 0 => "none" }); }
catch (InvalidOperationException e) { Console.WriteLine(e.GetType().Name); }

var counter = new Counter(10) { Label = "  frames " };
counter.Next();
string? missing = null;
missing ??= counter.Label;
Console.WriteLine($"{missing} {counter.Next()} {"deed".IsPalindrome} {counter.Label.Contains('f')} {"a b".Split(' ')[1]}");
Console.WriteLine(((IGreeter)counter).Greet() + typeof(Counter).GetProperty("Label")!.GetCustomAttributes(false).Length);
Range tail = 2..;
Index last = ^1;
nint small = 7;
Console.WriteLine($"{"bowling"[tail]} {"bowling"[last]} {small << 2} {-8 >>> 28}");

record Circle(int Radius);
struct Box { public required int Width { get; init; } public int Height { get; init; } }
interface IGreeter { string Greet() => "hello "; }

class Counter(int start) : IGreeter
{
    public required string Label { get; init => field = value.Trim(); }
    public int Next() => ++start;
}

static class Text
{
    extension(string text)
    {
        public bool IsPalindrome => text.SequenceEqual(text.Reverse());
    }
}
