// Array.Sort on numbers, List.Sort with a comparison, and a generic merge sort.
using System;
using System.Collections.Generic;

class Runner
{
    public int Number, Seconds;
}

static class Sorting
{
    static void MergeSort<T>(T[] items, T[] spare, int start, int end) where T : IComparable<T>
    {
        if (end - start < 2) return;
        int middle = (start + end) / 2;
        MergeSort(items, spare, start, middle);
        MergeSort(items, spare, middle, end);
        for (int i = start, left = start, right = middle; i < end; i++)
        {
            bool takeLeft = right == end || left < middle && items[left].CompareTo(items[right]) <= 0;
            spare[i] = takeLeft ? items[left++] : items[right++];
        }
        Array.Copy(spare, start, items, start, end - start);
    }

    static void Main()
    {
        const int Count = 290000;
        var random = new Random(4);
        var numbers = new int[Count];
        var stamps = new long[Count];
        var runners = new List<Runner>();
        for (int i = 0; i < Count; i++)
        {
            numbers[i] = random.Next();
            stamps[i] = random.Next() * 1000L;
            runners.Add(new Runner { Number = i, Seconds = random.Next(7200, 20000) });
        }

        Array.Sort(numbers);
        MergeSort(stamps, new long[Count], 0, Count);
        runners.Sort((a, b) => a.Seconds != b.Seconds ? a.Seconds - b.Seconds : a.Number - b.Number);

        long checksum = 0;
        for (int i = 0; i < Count; i++) checksum = checksum * 31 + numbers[i] + stamps[i] + runners[i].Number;
        Console.WriteLine(checksum);
    }
}
