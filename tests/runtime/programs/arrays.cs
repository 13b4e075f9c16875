// One-dimensional and jagged arrays, and the methods of System.Array.
using System;

struct Entry
{
    public string Name;
    public int Rank;
    public override string ToString() => Name + Rank;
}

static class Arrays
{
    static void Show<T>(T[] items) => Console.WriteLine(string.Join(",", items));

    static void Shuffle<T>(params T[] items)
    {
        Array.Copy(items, 0, items, 1, items.Length - 2);
        Array.Reverse(items);
        Array.Resize(ref items, items.Length + 1);
        Array.Clear(items, 1, 1);
        Show((T[])items.Clone());
    }

    static void Copy(Array from, Array to)
    {
        try { Array.Copy(from, to, 2); Console.WriteLine(to.GetValue(1).GetType() + " " + to.GetValue(1)); }
        catch (Exception e) { Console.WriteLine(e.GetType().Name); }
    }

    static void Replace(ref object slot) => slot = 1;

    static void Main()
    {
        Shuffle<sbyte>(-1, 2, -3, 4, -5);
        Shuffle<ushort>(65535, 2, 3, 4, 5);
        Shuffle(true, false, true, true);
        Shuffle(1L << 40, 2, 3, -4, 5);
        Shuffle(1.5f, 2.5f, 3.5f, 4.5f);
        Shuffle("a", "b", "c", "d", "e");
        Shuffle(Array.ConvertAll(new[] { 1, 2, 3, 4 }, n => new Entry { Name = "e", Rank = n }));

        var triangle = new int[7][];
        for (int row = 0; row < triangle.Length; row++)
        {
            triangle[row] = new int[row + 1];
            for (int i = 0; i <= row; i++)
                triangle[row][i] = i == 0 || i == row ? 1 : triangle[row - 1][i - 1] + triangle[row - 1][i];
        }
        Show(triangle[6]);

        var keys = new int[40];
        for (int i = 0; i < keys.Length; i++) keys[i] = i * 29 % 41 - 20;
        string[] names = Array.ConvertAll(keys, key => "n" + key);
        Array.Sort(keys, names);
        Show(names);
        Console.WriteLine(Array.BinarySearch(keys, 5) + " " + Array.LastIndexOf(names, "n-3"));

        Copy(keys, new long[2]);
        Copy(keys, new object[2]);
        Copy(new object[] { 1, 2 }, new int[2]);
        Copy(new object[] { "a", 2 }, new string[2]);
        Copy(keys, new string[2]);
        Copy(keys, new int[1]);
        object[] covariant = names;
        try { Replace(ref covariant[0]); }
        catch (ArrayTypeMismatchException) { Console.WriteLine("no reference into a covariant array"); }

        var bytes = new byte[6];
        Buffer.BlockCopy(new[] { 0x04030201, 0x08070605 }, 1, bytes, 0, 6);
        Show(bytes);
    }
}
