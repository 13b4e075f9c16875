// Iterator blocks: laziness, recursion, and the finally blocks that Dispose runs.
using System;
using System.Collections.Generic;

struct Countdown
{
    public int Current { get; set; }
    public Countdown GetEnumerator() => this;
    public bool MoveNext() => --Current > 0;
}

static class Iterators
{
    static IEnumerable<long> Fibonacci()
    {
        for (long a = 0, b = 1; ; b += a, a = b - a) yield return a;
    }

    static IEnumerable<T> Every<T>(int step, int count, IEnumerable<T> items)
    {
        int index = 0;
        foreach (T item in items)
        {
            if (index++ % step == 0) yield return item;
            if (index == step * count) yield break;
        }
    }

    static IEnumerable<string> Permutations(string letters)
    {
        if (letters == "") yield return "";
        for (int i = 0; i < letters.Length; i++)
            foreach (string rest in Permutations(letters.Remove(i, 1))) yield return letters[i] + rest;
    }

    static IEnumerable<int> Guarded(int divisor)
    {
        try
        {
            yield return 1;
            try { yield return 10 / divisor; }
            finally { Console.WriteLine("inner finally"); }
            yield return 3;
        }
        finally { Console.WriteLine("outer finally"); }
    }

    static void Main()
    {
        Console.WriteLine(string.Join(" ", Every(10, 9, Fibonacci())));
        Console.WriteLine(string.Join(" ", Permutations("abcd")));
        foreach (int n in new Countdown { Current = 4 }) Console.WriteLine(n);
        foreach (int n in Guarded(5)) Console.WriteLine(n);
        foreach (int n in Guarded(5)) if (n == 2) break;
        try { foreach (int n in Guarded(0)) Console.WriteLine(n); }
        catch (DivideByZeroException) { Console.WriteLine("caught"); }

        IEnumerable<long> shared = Fibonacci();
        using (IEnumerator<long> slow = shared.GetEnumerator(), fast = shared.GetEnumerator())
            for (int i = 0; i < 5 && slow.MoveNext() && fast.MoveNext() && fast.MoveNext(); i++)
                Console.WriteLine(slow.Current + " " + fast.Current);
    }
}
