// A box is a copy with an identity, and unboxes only to its own type.
using System;

interface ICounter { int Next(); }

struct Counter : ICounter
{
    public int Count;
    public int Next() => ++Count;
}

struct Named { public string Name; public double Score; }

enum Level { Low, High }

static class Boxing
{
    static void Unbox<T>(object box)
    {
        try { Console.WriteLine(typeof(T).Name + " " + (T)box); }
        catch (Exception e) { Console.WriteLine(typeof(T).Name + " " + e.GetType().Name); }
    }

    static int Twice<T>(ref T counter) where T : ICounter
    {
        counter.Next();
        return counter.Next();
    }

    static void Main()
    {
        object[] boxes = {
            true, 'c', (sbyte)-1, (byte)255, (short)-2, (ushort)65535, -3, 4000000000u,
            long.MinValue, ulong.MaxValue, 1.5f, -2.25, 3.10m, Level.High, new Counter()
        };
        foreach (object box in boxes)
            Console.WriteLine(box.GetType() + " " + box + " " + (box is IComparable));

        var counter = new Counter();
        ICounter boxed = counter, alias = boxed;
        boxed.Next();
        alias.Next();
        Console.WriteLine(counter.Count + " " + ((Counter)boxed).Count);
        Console.WriteLine(Twice(ref counter) + " " + Twice(ref boxed) + " " + counter.Count);

        object one = 1, another = 1;
        Console.WriteLine((one == another) + " " + one.Equals(another) + " " + one.Equals(1L));
        Unbox<int>(one);
        Unbox<long>(one);
        Unbox<uint>(one);
        Unbox<Level>(one);
        Unbox<int>(Level.High);
        Unbox<int>(null);
        Unbox<string>(null);
        Unbox<ValueType>(one);

        var a = new Named { Name = "ab", Score = 1 };
        var b = new Named { Name = "a" + 'b'.ToString(), Score = 1 };
        Console.WriteLine(a.Equals(b) + " " + (a.GetHashCode() == b.GetHashCode()));
        b.Score = 2;
        Console.WriteLine(a.Equals(b) + " " + a.Equals(counter) + " " + a.Equals(null));
    }
}
