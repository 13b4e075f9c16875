// Dictionary, HashSet and the sorted collections, with default and custom comparers.
using System;
using System.Collections.Generic;

struct Cell : IEquatable<Cell>
{
    public short Row, Column;
    public bool Equals(Cell other) => Row == other.Row && Column == other.Column;
    public override int GetHashCode() => Row; // collides on purpose
}

class ByLength : IComparer<string>
{
    public int Compare(string a, string b) =>
        a.Length != b.Length ? a.Length - b.Length : string.CompareOrdinal(a, b);
}

static class Dictionaries
{
    static void Show<T>(IEnumerable<T> items) => Console.WriteLine(string.Join(" ", items));

    static void Main()
    {
        string[] words = "The cat and the dog AND the bird watched a Cat".Split(' ');
        var counts = new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase);
        foreach (string word in words) counts[word] = counts.TryGetValue(word, out int n) ? n + 1 : 1;
        counts.Remove("dog");
        counts.Add("fish", 0);
        Show(counts);
        try { counts.Add("THE", 1); }
        catch (ArgumentException e) { Console.WriteLine(e.Message); }
        try { Console.WriteLine(counts["dog"]); }
        catch (KeyNotFoundException e) { Console.WriteLine(e.Message); }

        var grid = new Dictionary<Cell, double>();
        for (short i = 0; i < 60; i++) grid[new Cell { Row = (short)(i % 7), Column = i }] = i / 4.0;
        Console.WriteLine(grid.Count + " " + grid[new Cell { Row = 2, Column = 51 }]);

        var byIdentity = new Dictionary<object, int>();
        var keys = new object[20];
        for (int i = 0; i < keys.Length; i++) byIdentity[keys[i] = new object()] = i;
        GC.Collect();
        Show(Array.ConvertAll(keys, key => byIdentity[key]));

        var evens = new HashSet<long>();
        var triples = new HashSet<long>();
        for (long i = 0; i < 15; i++) { evens.Add(i * 2); triples.Add(i * 3); }
        Console.WriteLine(evens.Add(4) + " " + evens.Overlaps(triples) + " " + evens.IsSubsetOf(triples));
        evens.SymmetricExceptWith(triples);
        Show(evens);
        evens.IntersectWith(triples);
        Show(evens);

        var sorted = new SortedDictionary<string, int>(counts, new ByLength());
        sorted.Remove("cat");
        Show(sorted);
        var tree = new SortedSet<int>();
        for (int i = 0; i < 50; i++) tree.Add(i * 37 % 101);
        Show(tree.GetViewBetween(20, 50));
        Show(new SortedList<char, bool> { ['z'] = true, ['a'] = false, ['m'] = true });
    }
}
