// Recursion and small methods: Fibonacci, the towers of Hanoi and the queens puzzle.
using System;

class Queens
{
    readonly int[] columns;

    public Queens(int size) { columns = new int[size]; }

    static bool Attacks(int rows, int a, int b) => a == b || a - b == rows || b - a == rows;

    bool IsSafe(int row, int column)
    {
        for (int earlier = 0; earlier < row; earlier++)
            if (Attacks(row - earlier, columns[earlier], column)) return false;
        return true;
    }

    public int Solutions(int row)
    {
        if (row == columns.Length) return 1;
        int count = 0;
        for (int column = 0; column < columns.Length; column++)
        {
            if (!IsSafe(row, column)) continue;
            columns[row] = column;
            count += Solutions(row + 1);
        }
        return count;
    }
}

static class Calls
{
    static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);

    static long Hanoi(int discs, int from, int to, int spare) =>
        discs == 0 ? 0 : Hanoi(discs - 1, from, spare, to) + to + Hanoi(discs - 1, spare, to, from);

    static void Main()
    {
        Console.WriteLine(Fibonacci(37) + " " + Hanoi(24, 1, 2, 3) + " " + new Queens(11).Solutions(0));
    }
}
