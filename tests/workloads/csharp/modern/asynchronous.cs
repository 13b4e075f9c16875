// An async Main, async streams and await using.
await using (var lane = new Lane())
    await foreach (int pins in Rolls())
        Console.WriteLine($"rolled {pins}");
int[] scores = await Task.WhenAll(Score(30), Score(20), Score(10));
Console.WriteLine(string.Join(" ", scores));
return scores.Length - 3;

static async Task<int> Score(int pins)
{
    await Task.Delay(pins);
    return await new ValueTask<int>(pins * 2);
}

static async IAsyncEnumerable<int> Rolls()
{
    for (int pins = 8; pins <= 10; pins++)
    {
        await Task.Yield();
        yield return pins;
    }
}

class Lane : IAsyncDisposable
{
    public async ValueTask DisposeAsync()
    {
        await Task.Delay(1);
        Console.WriteLine("closed");
    }
}
