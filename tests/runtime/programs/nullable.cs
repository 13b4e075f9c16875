// Nullable values: lifted operators, and the special rules for boxing them.
using System;
using System.Collections.Generic;

struct Reading
{
    public string Unit;
    public long Amount;
    public override string ToString() => Amount + Unit;
}

enum Signal : byte { Red, Green }

static class Nullables
{
    static string Show<T>(T? value) where T : struct => value.HasValue ? value.ToString() : "null";

    static void RoundTrip<T>(T value)
    {
        object box = value;
        Console.WriteLine("{0} [{1}] {2} {3} {4}", box == null ? "no box" : box.GetType().Name,
                          (T)box, value == null, box is T, value.Equals(box));
    }

    static void Main()
    {
        int?[] numbers = { null, 0, 7 };
        foreach (int? a in numbers)
            foreach (int? b in numbers)
                Console.WriteLine(Show(a + b) + " " + (a < b) + " " + (a == b) + " " + (a ?? b ?? -1));

        bool?[] truths = { null, false, true };
        foreach (bool? a in truths)
            foreach (bool? b in truths)
                Console.WriteLine(Show(a & b) + " " + Show(a | b) + " " + Show(!a));

        RoundTrip<int?>(5);
        RoundTrip<int?>(null);
        RoundTrip<double?>(2.5);
        RoundTrip<Signal?>(Signal.Green);
        RoundTrip<Reading?>(new Reading { Amount = 1L << 35, Unit = "mm" });
        RoundTrip<Reading?>(null);

        object boxed = 12;
        Console.WriteLine(Show(boxed as int?) + " " + Show(boxed as long?));
        try { Console.WriteLine((long?)boxed); }
        catch (InvalidCastException) { Console.WriteLine("not a long"); }
        try { Console.WriteLine(numbers[0].Value); }
        catch (InvalidOperationException e) { Console.WriteLine(e.Message); }

        Console.WriteLine(numbers[0].GetValueOrDefault(9) + " " + numbers[2].GetHashCode());
        Console.WriteLine(Nullable.Compare(numbers[0], numbers[1]));
        Console.WriteLine(Nullable.GetUnderlyingType(typeof(Signal?)));
        var list = new List<int?> { 3, null, 1 };
        list.Sort();
        Console.WriteLine(string.Join(",", list) + " " + list.IndexOf(3) + " " + list.Contains(null));
        IComparable comparable = numbers[2];
        Console.WriteLine(comparable.CompareTo(8));
    }
}
