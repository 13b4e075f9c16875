// Value tuples and Tuple objects: returning, deconstructing, comparing and using them as keys.
using System;
using System.Collections.Generic;

class Interval
{
    public int Start, End;
    public void Deconstruct(out int start, out int end) { start = Start; end = End; }
}

static class Tuples
{
    static (int Least, int Most, double Mean) Summary(params int[] values)
    {
        int least = int.MaxValue, most = int.MinValue, total = 0;
        foreach (int value in values)
        {
            least = Math.Min(least, value);
            most = Math.Max(most, value);
            total += value;
        }
        return (least, most, (double)total / values.Length);
    }

    static (long Gcd, long X, long Y) Euclid(long a, long b)
    {
        if (b == 0) return (a, 1L, 0L);
        var inner = Euclid(b, a % b);
        return (inner.Gcd, inner.Y, inner.X - a / b * inner.Y);
    }

    static void Main()
    {
        var summary = Summary(4, -2, 9, 6);
        Console.WriteLine(summary + " " + summary.Mean);
        Console.WriteLine(Euclid(240, 46));
        long gcd, x, y;
        (gcd, x, y) = Euclid(1071, 462);
        Console.WriteLine(gcd + " " + x + " " + y);

        var nested = ("outer", (1.5, 'c'), (byte)7);
        nested.Item2.Item1 *= 2;
        Console.WriteLine(nested);
        var wide = new ValueTuple<int, int, int, int, int, int, int, ValueTuple<string, long>>(
            1, 2, 3, 4, 5, 6, 7, ("eight", 9L));
        Console.WriteLine(wide);

        var visits = new Dictionary<(int, string), int>();
        for (int i = 0; i < 20; i++)
        {
            var key = (i % 2, "k" + i % 3);
            visits[key] = visits.TryGetValue(key, out int seen) ? seen + 1 : 1;
        }
        Console.WriteLine(string.Join(" ", visits));

        var pairs = new List<(int, char)> { (2, 'b'), (1, 'z'), (2, 'a') };
        pairs.Sort();
        Console.WriteLine(string.Join(" ", pairs));
        Tuple<int, string> first = Tuple.Create(1, "one"), second = Tuple.Create(1, "one");
        Console.WriteLine(first + " " + (first == second) + " " + first.Equals(second));
    }
}
