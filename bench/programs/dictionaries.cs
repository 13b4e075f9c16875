// Hash tables keyed by strings, integers and structs.
using System;
using System.Collections.Generic;

struct Position : IEquatable<Position>
{
    public int X, Y;

    public bool Equals(Position other) => X == other.X && Y == other.Y;
    public override int GetHashCode() => X * 7919 + Y;
}

static class Dictionaries
{
    static int CommonestWord(Random random, int count)
    {
        var words = new string[5000];
        for (int i = 0; i < words.Length; i++) words[i] = "word" + i;
        var counts = new Dictionary<string, int>();
        for (int i = 0; i < count; i++)
        {
            string word = words[random.Next(words.Length)];
            counts.TryGetValue(word, out int seen);
            counts[word] = seen + 1;
        }
        int most = 0;
        foreach (var pair in counts) most = Math.Max(most, pair.Value);
        return most;
    }

    static int Toggle(Random random, int count)
    {
        var open = new Dictionary<int, long>();
        for (int i = 0; i < count; i++)
        {
            int key = random.Next(100000);
            if (!open.Remove(key)) open.Add(key, i);
        }
        return open.Count;
    }

    static int Wander(Random random, int count)
    {
        var visited = new HashSet<Position>();
        var here = new Position();
        for (int i = 0; i < count; i++)
        {
            here.X += random.Next(3) - 1;
            here.Y += random.Next(3) - 1;
            visited.Add(here);
        }
        return visited.Count;
    }

    static void Main()
    {
        const int Count = 450000;
        var random = new Random(3);
        Console.WriteLine(CommonestWord(random, Count) + " " + Toggle(random, Count) + " " + Wander(random, Count));
    }
}
