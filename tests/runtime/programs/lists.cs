// The generic sequences: List, Queue, Stack and LinkedList.
using System;
using System.Collections.Generic;

struct Job
{
    public string Name;
    public long Cost;
    public override string ToString() => Name + ":" + Cost;
}

static class Lists
{
    static void Show<T>(IEnumerable<T> items) => Console.WriteLine(string.Join(" ", items));

    static void Main()
    {
        var numbers = new List<int>();
        for (int i = 0; i < 20; i++) numbers.Add(i * 7 % 20);
        numbers.Insert(3, 99);
        numbers.RemoveAt(0);
        numbers.InsertRange(1, new[] { -1, -2 });
        Console.WriteLine(numbers.RemoveAll(n => n % 3 == 0) + " " + numbers.Capacity);
        Show(numbers);
        numbers.Sort();
        Console.WriteLine(numbers.BinarySearch(13) + " " + numbers.BinarySearch(12));
        numbers.Reverse(2, 5);
        Show(numbers.GetRange(0, 8).ConvertAll(n => n / 2.0));
        try { foreach (int n in numbers) numbers.Remove(n); }
        catch (InvalidOperationException e) { Console.WriteLine(e.Message); }
        try { numbers[100] = 0; }
        catch (ArgumentOutOfRangeException e) { Console.WriteLine(e.Message); }

        var jobs = new List<Job>();
        for (int i = 0; i < 9; i++) jobs.Insert(i / 2, new Job { Name = "j" + i, Cost = i * 5 % 9 });
        jobs.Sort((a, b) => a.Cost.CompareTo(b.Cost));
        Show(jobs);
        Console.WriteLine(jobs.IndexOf(jobs[4]) + " " + jobs.Find(job => job.Cost > 6));

        var queue = new Queue<Job>(jobs.GetRange(0, 4));
        while (queue.Count > 0)
        {
            Job job = queue.Dequeue();
            Console.Write(job + " ");
            if (--job.Cost > 0) queue.Enqueue(job);
        }
        Console.WriteLine();

        var stack = new Stack<char>("abc");
        stack.Push(char.ToUpper(stack.Pop()));
        Show(stack.ToArray());

        var ring = new LinkedList<string>("a b c d e f g".Split(' '));
        for (var node = ring.First; ring.Count > 1;)
        {
            var victim = node.Next ?? ring.First;
            node = victim.Next ?? ring.First;
            ring.Remove(victim);
            Show(ring);
        }
    }
}
