// Dijkstra's shortest path over rough ground, with a binary heap of structs.
using System;
using System.Collections.Generic;

class Heap<T> where T : IComparable<T>
{
    readonly List<T> items = new List<T>();
    public int Count => items.Count;

    public void Push(T item)
    {
        int i = items.Count;
        items.Add(item);
        for (; i > 0 && item.CompareTo(items[(i - 1) / 2]) < 0; i = (i - 1) / 2) items[i] = items[(i - 1) / 2];
        items[i] = item;
    }

    public T Pop()
    {
        T top = items[0], last = items[Count - 1];
        int i = 0;
        for (int child = 1; child < Count; i = child, child = 2 * i + 1)
        {
            if (child + 1 < Count && items[child + 1].CompareTo(items[child]) < 0) child++;
            if (last.CompareTo(items[child]) <= 0) break;
            items[i] = items[child];
        }
        items[i] = last;
        items.RemoveAt(Count - 1);
        return top;
    }
}

struct Visit : IComparable<Visit>
{
    public int Cost, Cell, From;
    public int CompareTo(Visit other) => Cost != other.Cost ? Cost - other.Cost : Cell - other.Cell;
}

static class MazeSolver
{
    const int Width = 20;
    const string Maze =
        "####################" +
        "#S..#......~~~....##" +
        "#.#.#.####.~#~.##..#" +
        "#.#...#..~~~#...#.##" +
        "#.#####.#####.#.#..#" +
        "#..~~~~~~~....#.~~E#" +
        "####################";

    static void Main()
    {
        var cameFrom = new Dictionary<int, int>();
        var frontier = new Heap<Visit>();
        frontier.Push(new Visit { Cell = Maze.IndexOf('S'), From = -1 });
        while (frontier.Count > 0)
        {
            Visit visit = frontier.Pop();
            if (cameFrom.ContainsKey(visit.Cell)) continue;
            cameFrom[visit.Cell] = visit.From;
            if (Maze[visit.Cell] == 'E') Console.WriteLine("cost " + visit.Cost + " after " + cameFrom.Count);
            foreach (int step in new[] { -Width, -1, 1, Width })
            {
                int next = visit.Cell + step, cost = Maze[next] == '~' ? 5 : 1;
                if (Maze[next] != '#')
                    frontier.Push(new Visit { Cost = visit.Cost + cost, Cell = next, From = visit.Cell });
            }
        }

        char[] picture = Maze.ToCharArray();
        for (int cell = Maze.IndexOf('E'); cell >= 0; cell = cameFrom[cell]) picture[cell] = '*';
        for (int row = 0; row < picture.Length; row += Width) Console.WriteLine(picture, row, Width);
    }
}
